// One relay: staying connected to it, and sending each event until it has been read back.

import { AbstractRelay } from "nostr-tools/abstract-relay";

/** In milliseconds. */
const PATIENCE = 10_000;
const POLL = 25_000;
const READ_BACK = 1500;
const LONGEST_WAIT = 60_000;
/** After a relay asks us to slow down: until the next urgent event, and the next of the rest. */
const SLOW_DOWN = 5000;
const BACKGROUND_PAUSE = 25_000;

/**
 * @typedef {"connecting" | "up" | "slow" | "refusing" | "down"} RelayState
 * @typedef {{event: NostrEvent, isUrgent: boolean, until: number}} Parcel
 * @typedef {object} Owner
 * @property {(onlyNew: boolean) => NostrFilter[]} filters
 * @property {(id: string) => boolean} has
 * @property {(events: NostrEvent[], isStored: boolean) => Promise<void>} receive It checks the signatures.
 * @property {(name: string, event: NostrEvent) => void} kept
 * @property {() => void} changed
 */

/** nostr-tools ends each subscription just after it closes the socket, which a browser reports. */
class Socket extends WebSocket {
  /** @param {string} message */
  send(message) {
    if (this.readyState === WebSocket.OPEN) super.send(message);
  }
}

/** Counts a try, and gives the wait before the next. @param {Parcel & {tries: number}} parcel */
const backoff = (parcel) =>
  Math.min(2000 * 3 ** parcel.tries++, (parcel.isUrgent ? 1 : 10) * LONGEST_WAIT);

export class Relay {
  /** @type {RelayState} */
  state = "connecting";
  /** Whether it has given back something that was written to it. */
  isProven = false;

  #url;
  #owner;
  /** @type {AbstractRelay | undefined} */
  #socket;
  #connecting = new AbortController();
  #isClosed = false;
  #mustSubscribe = true;
  #wake = () => {};
  /** By name, the latest of what is to be sent. @type {Map<string, Parcel & {due: number, tries: number}>} */
  #outbox = new Map();
  /** The names of those that were accepted, by their ids, until they are read back. @type {Map<string, string>} */
  #unconfirmed = new Map();
  /** How many times in a row it has asked us to slow down. */
  #slowings = 0;
  #urgentFrom = 0;
  #backgroundFrom = 0;

  /** @param {string} url @param {Owner} owner */
  constructor(url, owner) {
    this.#url = url;
    this.#owner = owner;
    this.#run();
  }

  /** It takes the place of any unsent one of this name. @param {string} name @param {Parcel} parcel */
  send(name, parcel) {
    this.#outbox.set(name, { ...parcel, due: 0, tries: 0 });
    this.#wake();
  }

  /** @param {string} name */
  withdraw(name) {
    this.#outbox.delete(name);
  }

  resubscribe() {
    this.#mustSubscribe = true;
    this.#wake();
  }

  /** A phone that slept may have lost its socket with no word of it. */
  reconnect() {
    this.#connecting.abort();
    this.#socket?.close();
    this.#wake();
  }

  close() {
    this.#isClosed = true;
    this.reconnect();
  }

  async #run() {
    for (let failures = 0; !this.#isClosed; ) {
      const start = Date.now();
      const isClean = await this.#session().then(
        () => true,
        () => false,
      );
      this.#socket?.close();
      failures = Date.now() - start > POLL ? 0 : failures + 1;
      this.#become(isClean && failures < 2 ? "connecting" : "down");
      if (failures && !this.#isClosed)
        await this.#sleep(Math.min(250 * 2 ** failures, LONGEST_WAIT));
    }
  }

  async #session() {
    // The owner verifies, after it has set aside repeats and floods.
    const socket = new AbstractRelay(this.#url, {
      verifyEvent: () => true,
      websocketImplementation: Socket,
    });
    this.#socket = socket;
    Object.assign(socket, { publishTimeout: PATIENCE, onnotice() {}, onclose: () => this.#wake() });
    this.#connecting = new AbortController();
    await socket.connect({ timeout: PATIENCE, abort: this.#connecting.signal });
    this.#mustSubscribe = true;
    let [live, pollAt] = [{ close() {} }, 0];
    while (socket.connected && !this.#isClosed) {
      const [name, wait] = this.#next();
      if (this.#mustSubscribe) {
        this.#mustSubscribe = false;
        const old = live;
        live = await this.#read(socket, this.#owner.filters(false));
        old.close();
        pollAt = Date.now() + POLL;
        if (["connecting", "down"].includes(this.state)) this.#become("up");
      } else if (Date.now() >= pollAt) {
        // This finds what the relay stored and did not pass on, and whether it still answers.
        (await this.#read(socket, this.#owner.filters(true))).close();
        pollAt = Date.now() + POLL;
      } else if (name) await this.#publish(socket, name);
      else await this.#sleep(Math.min(wait, pollAt - Date.now()));
    }
  }

  /**
   * Gives the subscription once the owner has taken in all that was stored.
   * @param {AbstractRelay} socket
   * @param {NostrFilter[]} filters
   * @returns {Promise<{close(): void}>}
   */
  #read(socket, filters) {
    return new Promise((resolve, reject) => {
      /** @type {NostrEvent[] | null} */
      let stored = [];
      const silence = setTimeout(reject, PATIENCE);
      let isOurs = false;
      const subscription = socket.subscribe(filters, {
        eoseTimeout: 2 * PATIENCE,
        alreadyHaveEvent: (id) => this.#owner.has(id),
        receivedEvent: (_relay, id) => this.#confirm(id),
        onevent: (event) => {
          if (!stored) this.#owner.receive([event], false);
          else if (stored.length < 500) stored.push(event);
        },
        oneose: async () => {
          clearTimeout(silence);
          const events = stored ?? [];
          stored = null;
          await this.#owner.receive(events, true);
          const close = () => {
            isOurs = true;
            subscription.close();
          };
          resolve({ close });
        },
        onclose: () => {
          reject();
          if (!isOurs && socket.connected) queueMicrotask(() => socket.close());
        },
      });
    });
  }

  /** The name of what may be sent now, or else how long until something may. @returns {[string, number]} */
  #next() {
    let [best, soonest] = ["", POLL];
    for (const [name, { isUrgent, until, due }] of this.#outbox) {
      const wait = Math.max(due, isUrgent ? this.#urgentFrom : this.#backgroundFrom) - Date.now();
      if (until < Date.now()) this.#outbox.delete(name);
      else if (wait > 0) soonest = Math.min(soonest, wait);
      else if (isUrgent) return [name, 0];
      else best ||= name;
    }
    return [best, soonest];
  }

  /** @param {AbstractRelay} socket @param {string} name */
  async #publish(socket, name) {
    const parcel = this.#outbox.get(name);
    if (!parcel) return;
    const { id } = parcel.event;
    this.#unconfirmed.set(id, name);
    const refusal = await socket.publish(parcel.event).then(
      () => null,
      (error) => String(error?.message),
    );
    if (!socket.connected) return;
    if (refusal === null || refusal.startsWith("duplicate")) {
      parcel.due = Date.now() + PATIENCE + backoff(parcel);
      this.#slowings = 0;
      if (this.state === "slow") this.#become("up");
      setTimeout(() => this.#readBack(socket, id), this.isProven ? READ_BACK : 0);
      return;
    }
    this.#unconfirmed.delete(id);
    if (refusal.startsWith("replaced")) {
      this.#unconfirmed.set(id, name);
      this.#confirm(id); // another tab has sent a later one
    } else if (/^rate-limited|slow down|too (fast|much)/i.test(refusal)) {
      this.#urgentFrom = Date.now() + Math.min(SLOW_DOWN * ++this.#slowings, LONGEST_WAIT);
      this.#backgroundFrom = Date.now() + BACKGROUND_PAUSE;
      this.#become("slow");
    } else {
      parcel.due = Date.now() + backoff(parcel);
      if (refusal === "publish timed out") throw new Error("The relay has gone silent");
      this.#become("refusing");
    }
  }

  /** @param {AbstractRelay} socket @param {string} id */
  #readBack(socket, id) {
    if (!this.#unconfirmed.has(id) || !socket.connected) return;
    const subscription = socket.subscribe([{ ids: [id] }], {
      eoseTimeout: PATIENCE,
      alreadyHaveEvent: () => true,
      receivedEvent: (_relay, found) => this.#confirm(found),
      oneose: () => {
        subscription.close();
        const parcel = this.#outbox.get(this.#unconfirmed.get(id) ?? "");
        this.#unconfirmed.delete(id);
        if (parcel?.event.id !== id) return; // it came back, or a later one took its place
        parcel.due -= PATIENCE;
        this.#become("refusing");
        this.#wake();
      },
    });
  }

  /** @param {string} id */
  #confirm(id) {
    const name = this.#unconfirmed.get(id);
    if (name === undefined) return;
    this.#unconfirmed.delete(id);
    const parcel = this.#outbox.get(name);
    this.isProven = true;
    if (this.state === "refusing") this.state = "up";
    if (parcel?.event.id === id) {
      this.#outbox.delete(name);
      this.#owner.kept(name, parcel.event);
    }
    this.#owner.changed();
  }

  /** @param {RelayState} state */
  #become(state) {
    this.state = state;
    this.#owner.changed();
  }

  /** It ends early when there is something to do. @param {number} milliseconds */
  #sleep(milliseconds) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }
}
