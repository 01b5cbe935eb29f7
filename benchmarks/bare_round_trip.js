// The least that two pages can do to send a message through a relay and have it answered.

import { decrypt, encrypt, getConversationKey } from "nostr-tools/nip44";
import { finalizeEvent, getPublicKey } from "nostr-tools/pure";
import { Relay } from "nostr-tools/relay";

export async function connect(url, own, other, echoes) {
  const [secret, peer] = [own, other].map((byte) => new Uint8Array(32).fill(byte));
  const key = getConversationKey(secret, getPublicKey(peer));
  const relay = await Relay.connect(url);
  const send = (text) => {
    const event = { kind: 78, created_at: Math.floor(Date.now() / 1000), tags: [], content: encrypt(text, key) };
    relay.publish(finalizeEvent(event, secret));
  };
  let heard = send;
  relay.subscribe([{ authors: [getPublicKey(peer)] }], { onevent: ({ content }) => heard(decrypt(content, key)) });
  if (echoes) return;
  window.roundTrip = async () => {
    const start = performance.now();
    await new Promise((resolve) => {
      heard = resolve;
      send("x".repeat(500));
    });
    return performance.now() - start;
  };
}
