// Checks proved dice. Plain HTTP has no crypto.subtle, so SHA-256 comes from js-sha256.
"use strict";

const bigEndian = (word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => (text.match(/../g) ?? []).map((pair) => parseInt(pair, 16));

function provedFaces(secret, text, dice, narrowed = []) {
  const message = [...new TextEncoder().encode(text)];
  let counter = 0;
  function below(n) {
    for (;;) {
      const word = parseInt(sha256.hmac(secret, [...message, ...bigEndian(counter++)]).slice(0, 8), 16);
      if (word < 2 ** 32 - (2 ** 32 % n)) return word % n;
    }
  }
  const avoided = new Map(narrowed.map((reroll) => [reroll.index, reroll]));
  return dice.map((sides, index) => {
    const [first, last] = sides ? [1, sides] : [-1, 1];
    // A reroll is drawn from the faces outside `low` to `high`.
    const { low, high } = avoided.get(index) ?? { low: last + 1, high: last };
    const skipped = high - low + 1;
    const left = last - first + 1 - skipped;
    if (!(left >= 1 && left <= 2 ** 32)) return NaN; // no such die, so no face matches
    const face = first + below(left);
    return face < low ? face : face + skipped;
  });
}

// `seen` is what the page held before the roll: the commitment, and the call's hash with the seat.
function checkAnswer(answer, seen, nonce) {
  if (seen.sealed && !(answer?.secret && answer.dice?.faces)) return "sealed";
  const secret = fromHex(answer?.secret ?? "");
  if (answer?.nonce !== nonce || sha256(secret) !== seen.commitment) return "unproved";
  const faces = provedFaces(secret, `${seen.call}:${nonce}`, answer.dice.sides, answer.narrowed);
  return String(faces) === String(answer.dice.faces) ? "proved" : "differs";
}
