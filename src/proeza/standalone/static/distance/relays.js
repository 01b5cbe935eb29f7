// A table's relays as one mailbox. Each event goes to all, and counts once whichever brings it.

import { verifyEvent } from "nostr-tools/pure";
import { tagOf } from "./envelopes.js";
import { Relay } from "./relay.js";

/** How long the other relays are waited for, once one has been read. */
const STRAGGLERS = 2000;
/** How many events a minute are checked from one account. */
const MOST_A_MINUTE = 120;
/** @type {import("./relay.js").RelayState[]} */
const BEST_FIRST = ["up", "slow", "connecting", "refusing", "down"];
const LOOPBACK = /^(localhost|127\.0\.0\.1|)$/;

/** @type {Set<Relays>} */
const open = new Set();
const reconnect = () => document.hidden || [...open].map((relays) => relays.reconnect());
document.addEventListener("visibilitychange", reconnect);
addEventListener("pageshow", ({ persisted }) => persisted && reconnect());
addEventListener("online", reconnect);

/** A link from afar must not lead a phone to its own ports. @param {string} url */
function isUsable(url) {
  const [, scheme, host] = /^(wss?):\/\/([\w.-]+)(:\d+)?(\/|$)/.exec(url) ?? [];
  return (
    Boolean(host) && (LOOPBACK.test(host) ? LOOPBACK.test(location.hostname) : scheme === "wss")
  );
}

/**
 * @typedef {object} Reader
 * @property {(onlyNew: boolean) => NostrFilter[]} filters
 * @property {(event: NostrEvent) => string | null} account Whose share it takes, if any; null if it is of no use.
 * @property {(event: NostrEvent, isStored: boolean) => Promise<void> | void} take
 * @property {() => Promise<void> | void} taken After each batch.
 * @property {(name: string) => void} [kept] Something that was sent has been read back.
 * @property {() => boolean} [isThorough] Whether a slow relay is worth a long wait.
 * @property {() => void} changed
 */

export class Relays {
  /** Whether all that the relays held has been taken in. */
  hasRead = false;
  /** @type {Map<string, Relay>} */
  each = new Map();

  #reader;
  /** @type {Set<string>} */
  #seen = new Set();
  /** What lasts, for a relay that is added later. @type {Map<string, import("./relay.js").Parcel>} */
  #latest = new Map();
  #minute = 0;
  /** @type {Map<string, number>} */
  #counts = new Map();
  #queue = Promise.resolve();
  /** @type {number | undefined} */
  #stragglers;

  /** @param {Reader} reader */
  constructor(reader) {
    this.#reader = reader;
    open.add(this);
  }

  /** That of the best relay. */
  get state() {
    const states = [...this.each.values()].map((relay) => relay.state);
    return BEST_FIRST.find((state) => states.includes(state)) ?? "down";
  }

  /** @param {string[]} urls */
  use(urls) {
    for (const [url, relay] of this.each) {
      if (urls.includes(url)) continue;
      relay.close();
      this.each.delete(url);
    }
    for (const url of urls.slice(0, 12).filter((url) => isUsable(url) && !this.each.has(url))) {
      const relay = new Relay(url, {
        filters: (onlyNew) => this.#reader.filters(onlyNew),
        has: (id) => this.#seen.has(id),
        receive: (events, isStored) => this.#receive(events, isStored),
        kept: (name) => this.#reader.kept?.(name),
        changed: () => this.#changed(),
      });
      this.each.set(url, relay);
      for (const [name, parcel] of this.#latest) relay.send(name, parcel);
    }
  }

  /**
   * These replace any of their topic that are unsent. One that is of use for only a while has `until`.
   * @param {NostrEvent[]} events
   */
  send(events, { isUrgent = true, until = Number.POSITIVE_INFINITY } = {}) {
    if (events[0]) this.withdraw(tagOf(events[0], "t")[0]);
    for (const event of events) {
      const lasts = until === Number.POSITIVE_INFINITY;
      const [name, parcel] = [lasts ? tagOf(event, "d")[0] : event.id, { event, isUrgent, until }];
      this.#remember(event.id);
      if (lasts) this.#latest.set(name, parcel);
      for (const relay of this.each.values()) relay.send(name, parcel);
    }
  }

  /** Stops sending what is no longer so. @param {string} topic */
  withdraw(topic) {
    for (const name of [...this.#latest.keys()].filter((each) => each.startsWith(`${topic}/`))) {
      this.#latest.delete(name);
      for (const relay of this.each.values()) relay.withdraw(name);
    }
  }

  resubscribe() {
    for (const relay of this.each.values()) relay.resubscribe();
  }

  reconnect() {
    for (const relay of this.each.values()) relay.reconnect();
  }

  close() {
    open.delete(this);
    this.use([]);
  }

  #changed() {
    const states = [...this.each.values()].map((relay) => relay.state);
    if (!this.hasRead && states.includes("up")) {
      const finish = () => {
        this.hasRead = true;
        this.#receive([], true);
      };
      const patience = this.#reader.isThorough?.() ? 6 * STRAGGLERS : STRAGGLERS;
      if (states.includes("connecting")) this.#stragglers ??= setTimeout(finish, patience);
      else finish();
    }
    this.#reader.changed();
  }

  /** The latest come first, so that the reader can pass over the rest. @param {NostrEvent[]} events @param {boolean} isStored */
  #receive(events, isStored) {
    const batch = async () => {
      for (const event of events.sort((a, b) => b.created_at - a.created_at)) {
        if (!(open.has(this) && this.#admits(event))) continue;
        this.#remember(event.id);
        await this.#reader.take(event, isStored);
      }
      if (open.has(this)) await this.#reader.taken();
    };
    this.#queue = this.#queue.then(batch).catch(console.error);
    return this.#queue;
  }

  /** Checking a signature is the first cost of an event, so that too has a limit. @param {NostrEvent} event */
  #admits(event) {
    const account = this.#seen.has(event.id) ? null : this.#reader.account(event);
    if (account === null) return false;
    const minute = Math.floor(Date.now() / 60_000);
    if (minute !== this.#minute) this.#counts.clear();
    this.#minute = minute;
    const count = (this.#counts.get(account) ?? 0) + 1;
    this.#counts.set(account, count);
    return (account === "" || count <= MOST_A_MINUTE) && verifyEvent(event);
  }

  /** @param {string} id */
  #remember(id) {
    this.#seen.add(id);
    if (this.#seen.size > 2000) this.#seen.delete(this.#seen.values().next().value ?? "");
  }
}
