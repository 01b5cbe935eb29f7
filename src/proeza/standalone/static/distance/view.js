// What a phone can read of the table: the narrator's latest update, and the bundles that it names.

import { keyBetween, TABLE, tagOf, unpack } from "./envelopes.js";
import { readLink } from "./link.js";

const PROTOCOL = 1;

/** @typedef {[term: number, time: number]} Age A later host outranks a later time. */
/** @param {NostrEvent} event @returns {Age} */
const ageOf = (event) => [Number(tagOf(event, "host")[0] ?? 0), event.created_at];
/** @param {Age} age @param {Age} other */
const isLater = (age, other) => (age[0] - other[0] || age[1] - other[1]) > 0;

/** The number of the entry that a receipt is of. @param {string | undefined} receipt */
export const entryOf = (receipt) => Number.parseInt(receipt ?? "", 10);

export class View {
  /** @type {SharedPart | undefined} */
  shared;
  /** @type {OwnPart | undefined} */
  own;
  /** By their names. One stays until its topic's has come. @type {Record<string, Bundle>} */
  bundles = {};

  #link;
  #storage;
  /** By topic, the latest that was read. @type {Map<string, {age: Age, bundle?: Bundle}>} */
  #latest = new Map();

  /** @param {import("./link.js").Link} link @param {import("./storage.js").PhoneStorage} storage */
  constructor(link, storage) {
    this.#link = link;
    this.#storage = storage;
  }

  get topics() {
    return [TABLE, ...Object.values(this.own?.topics ?? {})];
  }

  /** @param {string} topic @returns {Age} */
  age(topic) {
    return this.#latest.get(topic)?.age ?? [0, 0];
  }

  /** @param {NostrEvent} event */
  isNews(event) {
    return isLater(ageOf(event), this.age(tagOf(event, "t")[0]));
  }

  /**
   * Says what the update is to this phone. With `rejoin` it has a new invitation, after its own
   * link was revoked. With `otherLink`, a link that it opened before serves it better.
   * @param {NostrEvent} event
   * @returns {Promise<"read" | "forked" | "tooOld" | "newer" | "revoked" | "rejoin" | "otherLink">}
   */
  async takeUpdate(event) {
    const { narrator, secret, number } = this.#link;
    const { guest, secret: phone, link } = this.#storage.kept;
    /** @returns {Promise<OwnPart | null>} */
    const open = (/** @type {string} */ key) => unpack(event.content, keyBetween(key, narrator));
    const lastLink = Number(tagOf(event, "host")[1]);
    const opened = await open(secret);
    const admitted = opened && !opened.is_for_many ? null : await open(phone);
    const own = admitted ?? opened;
    if (!own && number > lastLink) return "tooOld";
    const earlier = own?.name ? undefined : readLink(link ?? "")?.secret;
    if (earlier && earlier !== secret && (await open(earlier))?.name) return "otherLink";
    if (!own) return "revoked";
    if (own.is_for_many && guest && guest <= lastLink) return "rejoin";
    /** @type {SharedPart} */
    const shared = await unpack(event.content, keyBetween(own.key, narrator));
    if (shared.protocol > PROTOCOL) return "newer";
    Object.assign(this, { own, shared });
    this.#latest.set(TABLE, { age: ageOf(event) });
    this.#storage.change((kept) => {
      kept.guest = admitted?.link ?? kept.guest;
      if (!kept.link || own.name) kept.link = this.#link.text;
    });
    return this.#pin(shared, ageOf(event)) ? "read" : "forked";
  }

  /** Gives its name, if it is for this phone. @param {NostrEvent} event */
  async takeBundle(event) {
    const [topic, { narrator, secret }] = [tagOf(event, "t")[0], this.#link];
    const [name] = Object.entries(this.own?.topics ?? {}).find(([, own]) => own === topic) ?? [];
    if (!(name && this.own)) return null;
    for (const key of name === "party" ? [this.own.key] : [this.#storage.kept.secret, secret]) {
      const bundle = await unpack(event.content, keyBetween(key, narrator));
      if (!bundle) continue;
      this.bundles[name] = bundle;
      this.#latest.set(topic, { age: ageOf(event), bundle });
      return name;
    }
    return null;
  }

  /** Once the topics have changed, finds the bundles that this phone has already. Gives their names. */
  async recallBundles() {
    const found = [];
    for (const [name, topic] of Object.entries(this.own?.topics ?? {})) {
      const [read, stored] = [this.#latest.get(topic)?.bundle, this.#storage.read(name)];
      if (read) this.bundles[name] = read;
      if (read || (stored && (await this.takeBundle(stored)))) found.push(name);
    }
    return found;
  }

  /**
   * Whether the log still has the last entry that this phone saw. Relays cannot prevent a fork.
   * @param {SharedPart} shared
   * @param {Age} age
   */
  #pin({ receipts, rewound }, age) {
    const { pin } = this.#storage.kept;
    if (pin && isLater(pin.age, age)) return true; // another tab is ahead of this one
    this.#storage.change((kept) => {
      kept.pin = { receipt: receipts.at(-1) ?? "", age };
    });
    if (!pin) return true;
    if (entryOf(pin.receipt) >= entryOf(receipts[0])) return receipts.includes(pin.receipt);
    return pin.age[0] >= rewound[0] || entryOf(pin.receipt) <= rewound[1];
  }
}
