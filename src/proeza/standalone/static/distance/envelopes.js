// Values as Nostr events: compressed, encrypted with NIP-44, cut to a relay's size, and signed.

import { decrypt, encrypt, getConversationKey } from "nostr-tools/nip44";
import { finalizeEvent, getPublicKey } from "nostr-tools/pure";
import { bytesToHex, hexToBytes } from "nostr-tools/utils";

/** The kinds of event: one of which relays keep a sender's latest on each topic, and one for an hour. */
export const LATEST = 30078;
export const PASSING = 78;
/** Topics: the update that goes to all, the actions that wait on a phone, and a phone's question. */
export const TABLE = "table";
export const LETTER = "letter";
export const QUESTION = "question";

/** The commonest relay takes 65,536 bytes an event. */
const PIECE = 60_000;
const MOST_PIECES = 12;
const HOUR = 60 * 60;
const MONTH = 30 * 24 * HOUR;

export const seconds = () => Math.floor(Date.now() / 1000);
export const randomHex = (bytes = 32) => bytesToHex(crypto.getRandomValues(new Uint8Array(bytes)));

/** @template T @param {(...texts: string[]) => T} work */
function remembering(work) {
  /** @type {Map<string, T>} */
  const known = new Map();
  return (/** @type {string[]} */ ...texts) => {
    if (known.size > 500) known.clear();
    const value = known.get(texts.join()) ?? work(...texts);
    known.set(texts.join(), value);
    return value;
  };
}

export const publicOf = remembering((secret) => getPublicKey(hexToBytes(secret)));
/** The key that the holder of this secret shares with that public key. */
export const keyBetween = remembering((secret, other) =>
  getConversationKey(hexToBytes(secret), other),
);

/** @param {unknown} value @param {Uint8Array} key */
export const seal = (value, key) => encrypt(JSON.stringify(value), key);

/** Null if it is not for this key. @param {string} sealed @param {Uint8Array} key @returns {any} */
export function unseal(sealed, key) {
  try {
    return JSON.parse(decrypt(sealed, key));
  } catch {
    return null;
  }
}

/** As `seal`, for what the narrator sends, which is large. @param {unknown} value @param {Uint8Array} key */
export async function pack(value, key) {
  const zipped = new Blob([JSON.stringify(value)])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  return encrypt(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")), key);
}

/** The part of this content that is for this key, or null. @param {string} content @param {Uint8Array} key @returns {Promise<any>} */
export async function unpack(content, key) {
  for (const part of content.split(" ")) {
    try {
      const bytes = Uint8Array.from(atob(decrypt(part, key)), (letter) => letter.charCodeAt(0));
      return await new Response(
        new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
      ).json();
    } catch {
      // It is another's.
    }
  }
  return null;
}

/**
 * The events that carry this content, or none if it is too large.
 * @param {string} secret
 * @param {{kind: number, time: number, topic: string, tags?: string[][]}} head
 * @param {string} content
 */
export function signed(secret, { kind, time, topic, tags = [] }, content) {
  const length = Math.ceil(content.length / PIECE);
  return Array.from({ length: length > MOST_PIECES ? 0 : length }, (_piece, index) => {
    const own = [
      ["d", `${topic}/${index}`],
      ["t", topic],
      ["piece", String(index), String(length)],
      ["expiration", String(time + (kind === LATEST ? MONTH : HOUR))],
      ["alt", "An encrypted message of Proeza, a referee for role-playing games"],
    ];
    const text = content.slice(index * PIECE, (index + 1) * PIECE);
    const event = { kind, created_at: time, tags: [...own, ...tags], content: text };
    return finalizeEvent(event, hexToBytes(secret));
  });
}

/** A tag's values. @param {NostrEvent} event @param {string} name */
export const tagOf = (event, name) => event.tags.find((tag) => tag[0] === name)?.slice(1) ?? [];

/** Puts together what `signed` cut up. */
export class Pieces {
  /** @type {Map<string, string[]>} */
  #partial = new Map();

  /** The first event with the whole content, once this one completes it. @param {NostrEvent} event */
  add(event) {
    const [index, length] = tagOf(event, "piece").map(Number);
    if (!(index < length && length <= MOST_PIECES)) return null;
    const name = `${tagOf(event, "t")} ${event.created_at}`;
    const pieces = this.#partial.get(name) ?? Array(length).fill("");
    pieces[index] = event.content;
    if (this.#partial.size > 50) this.#partial.clear();
    this.#partial.set(name, pieces);
    if (pieces.includes("")) return null;
    this.#partial.delete(name);
    return { ...event, content: pieces.join("") };
  }
}
