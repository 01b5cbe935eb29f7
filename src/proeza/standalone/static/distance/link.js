// Reads an invitation, which `link_address` in Python writes.

import { keyBetween } from "./envelopes.js";
import { PhoneStorage } from "./storage.js";

/** @typedef {{text: string, narrator: string, secret: string, number: number, relays: string[]}} Link */

/**
 * Null if it is not whole. A nudge names only the narrator, and stands for the link that this phone has.
 * @param {string} fragment
 * @returns {Link | null}
 */
export function readLink(fragment) {
  // A chat may have escaped the commas, or kept the full stop after the link.
  const text = fragment.replace(/%2C/gi, ",").replace(/\W+$/, "");
  if (/^[0-9a-f]{64}$/.test(text))
    return readLink(new PhoneStorage(text).read("phone")?.link ?? "");
  const [, narrator, secret, number, rest] =
    /^([0-9a-f]{64})([0-9a-f]{64})(\d+),(.+)$/.exec(text) ?? [];
  try {
    keyBetween(secret, narrator);
    const relays = rest.split(",").map(decodeURIComponent);
    const whole = relays.map((relay) => (relay.includes("://") ? relay : `wss://${relay}`));
    if (!whole.every((relay) => /\.|:\d/.test(relay))) return null;
    return { text, narrator, secret, number: Number(number), relays: whole };
  } catch {
    return null;
  }
}
