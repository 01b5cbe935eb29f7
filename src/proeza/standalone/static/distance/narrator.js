// The narrator's end: it hands guests' letters to Python, and publishes what Python gives back.

import {
  keyBetween,
  LATEST,
  PASSING,
  Pieces,
  pack,
  publicOf,
  seconds,
  signed,
  TABLE,
  unpack,
  unseal,
} from "./envelopes.js";
import { Relays } from "./relays.js";

const LONGEST_LETTER = 60_000;
const MOST_LETTERS = 50;
/** In milliseconds: the quiet before the bundles are looked at, and the wait before trying again. */
const QUIET = 300;
const RETRY = 5000;

/**
 * @typedef {{phone: string, id: string, letter: Record<string, unknown>}} Letter
 * @typedef {(path: string, body: unknown) => Promise<Response>} Post
 */

export class Host {
  /** When a relay was last found to have an update, or 0 while none has. */
  sentAt = 0;
  /** The topics whose latest no relay is known to have yet. @type {Set<string>} */
  unsent = new Set();
  /** Whether Python could not do or store what it was asked. */
  isFailing = false;
  isClosed = false;
  relays = new Relays({
    filters: (onlyNew) => this.#filters(onlyNew),
    account: (event) => this.#account(event),
    take: (event, isStored) => this.#take(event, isStored),
    taken: () => this.sync(),
    kept: (name) => this.#kept(name),
    isThorough: () => this.#mail?.status === "claiming",
    changed: () => this.#changed(false),
  });

  #post;
  #changed;
  /** @type {Mail | undefined} */
  #mail;
  #pieces = new Pieces();
  /** What the narrator's other devices and earlier visits published for this one. @type {unknown[]} */
  #notes = [];
  /** @type {Letter[]} */
  #letters = [];
  /** By phone, the time of its latest letter. @type {Map<string, number>} */
  #heard = new Map();
  /** The version of the last update, and by topic the stamp of each bundle. */
  #sent = "";
  /** @type {Record<string, string>} */
  #stamps = {};
  /** By topic, the time of its latest event. @type {Map<string, number>} */
  #times = new Map();
  /** No event may be earlier, since another device's clock may be ahead of this one's. */
  #earliest = 0;
  #repeatedAt = 0;
  #queue = Promise.resolve();
  #isDue = false;
  #isBundling = false;
  /** @type {number | undefined} */
  #quiet;

  /** @param {Post} post @param {(isOutdated: boolean) => void} changed True if the page must be drawn again. */
  constructor(post, changed) {
    this.#post = post;
    this.#changed = changed;
    this.sync();
  }

  close() {
    this.isClosed = true;
    this.relays.close();
    this.#changed(false);
  }

  /** Has Python take in all that has come, and sends what has changed. */
  sync() {
    if (this.#isDue) return this.#queue;
    this.#isDue = true;
    this.#queue = this.#queue.then(async () => {
      this.#isDue = false;
      if (this.isClosed) return;
      const letters = this.relays.hasRead ? this.#letters.splice(0, 5) : [];
      try {
        await this.#exchange(letters);
        this.isFailing = false;
        if (this.relays.hasRead && this.#letters.length) this.sync();
      } catch {
        this.isFailing = true;
        this.#defer(letters);
      }
      this.#changed(false);
    });
    return this.#queue;
  }

  get #secret() {
    return this.#mail?.secret ?? "";
  }

  /** @param {Letter[]} letters */
  async #exchange(letters) {
    const [before, notes, { hasRead }] = [this.#mail, [...this.#notes], this.relays];
    const response = await this.#post("mail", {
      has_read: hasRead,
      notes,
      public: this.sentAt && !before?.is_public ? publicOf(this.#secret) : null,
      letters: letters.map(({ phone, letter }) => [phone, JSON.stringify(letter)]),
      sent: this.#sent,
      has_arrived: !this.unsent.has(TABLE),
    });
    if ([401, 404].includes(response.status)) return this.close(); // the campaign was deleted
    /** @type {Mail} */
    const mail = await response.json();
    const isOther = before && before.secret !== mail.secret;
    if (isOther || !["hosting", "claiming"].includes(mail.status)) {
      this.close();
      return this.#changed(true);
    }
    this.#mail = mail;
    if (hasRead) this.#notes.splice(0, notes.length);
    this.relays.use(mail.relays);
    if (mail.update) await this.#publish(mail.update, mail.version);
    for (const [index, result] of mail.results.entries())
      await this.#follow(letters[index], result);
    const shown = (/** @type {Mail} */ each) => [each.status, each.is_public, each.phones].join();
    if (before && shown(before) !== shown(mail)) this.#changed(true);
  }

  /** @param {NonNullable<Mail["update"]>} update @param {string} version */
  async #publish({ term, last_link, topics, parts }, version) {
    for (const topic of Object.keys(this.#stamps).filter((each) => !topics.includes(each))) {
      this.relays.withdraw(topic);
      this.unsent.delete(topic);
      delete this.#stamps[topic];
    }
    const tags = [["host", String(term), String(last_link)]];
    const events = await this.#signed(parts, { kind: LATEST, topic: TABLE, tags });
    if (!events.length) throw new RangeError("The update is too large");
    this.unsent.add(TABLE);
    this.relays.send(events);
    this.#sent = version;
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => this.#sendBundles(), QUIET);
  }

  /** @param {Letter} letter @param {Mail["results"][number]} result */
  async #follow(letter, { is_deferred, is_repeat, reply }) {
    if (is_deferred) this.#defer([letter]);
    if (is_repeat && Date.now() - this.#repeatedAt > RETRY) {
      [this.#repeatedAt, this.#sent] = [Date.now(), ""];
      this.sync();
    }
    if (!reply) return;
    const { phone, id } = letter;
    const head = { kind: PASSING, topic: id, tags: [["p", phone]] };
    const events = await this.#signed([[{ phone }, reply]], head);
    this.relays.send(events, { until: Date.now() + 3 * RETRY });
  }

  /** Their actions are tried again, unless a later letter has them. @param {Letter[]} letters */
  #defer(letters) {
    const times = new Map(this.#heard);
    setTimeout(() => {
      const latest = letters.filter(({ phone }) => this.#heard.get(phone) === times.get(phone));
      for (const each of latest)
        this.#enqueue({ ...each, letter: { ...each.letter, question: null } });
      this.sync();
    }, RETRY);
  }

  /** A phone sends again what is dropped here. @param {Letter} letter */
  #enqueue(letter) {
    const own = this.#letters.filter(({ phone }) => phone === letter.phone);
    if (own.length >= 3) this.#letters.splice(this.#letters.indexOf(own[0]), 1);
    if (this.#letters.length < MOST_LETTERS) this.#letters.push(letter);
  }

  async #sendBundles() {
    if (this.#isBundling) return;
    this.#isBundling = true;
    try {
      for (let drawnFor = ""; !this.isClosed && drawnFor !== this.#sent; ) {
        const version = this.#sent;
        const { bundle } = await (await this.#post("bundle", this.#stamps)).json();
        if (bundle) {
          const events = await this.#signed(bundle.parts, { kind: LATEST, topic: bundle.topic });
          // The pages of one that is too large are asked for.
          if (events.length) this.unsent.add(bundle.topic);
          this.relays.send(events, { isUrgent: false });
          this.#changed(false);
          this.#stamps[bundle.topic] = bundle.stamp;
        } else drawnFor = version || this.#sent;
      }
    } catch {
      this.#quiet = setTimeout(() => this.#sendBundles(), RETRY);
    }
    this.#isBundling = false;
  }

  /** @param {Parts} parts @param {{kind: number, topic: string, tags?: string[][]}} head */
  async #signed(parts, head) {
    const packed = parts.map(([{ secret, phone }, value]) =>
      pack(value, keyBetween(this.#secret, phone ?? publicOf(secret ?? ""))),
    );
    const content = (await Promise.all(packed)).join(" ");
    // Of two in one second a relay may keep the older, and it refuses one that is far ahead.
    const time = Math.max(seconds(), this.#earliest, (this.#times.get(head.topic) ?? 0) + 1);
    if (head.kind === LATEST) this.#times.set(head.topic, time);
    if (time > Math.max(seconds(), this.#earliest) + 60)
      await new Promise((resolve) => setTimeout(resolve, 1000));
    return signed(this.#secret, { ...head, time }, content);
  }

  /** @param {string} name */
  #kept(name) {
    this.unsent.delete(name.split("/")[0]);
    if (name !== `${TABLE}/0`) return;
    this.sentAt = Date.now();
    if (!(this.#mail?.is_public && this.#mail.has_links)) this.sync();
  }

  /** @param {boolean} onlyNew @returns {NostrFilter[]} */
  #filters(onlyNew) {
    const own = publicOf(this.#secret);
    const letters = { kinds: [LATEST], "#p": [own], limit: 200 };
    const updates = { kinds: [LATEST], authors: [own], "#t": [TABLE] };
    if (!onlyNew) return [updates, letters, { kinds: [PASSING], "#p": [own], limit: 1 }];
    return [
      { ...updates, since: (this.#times.get(TABLE) ?? 0) + 1 },
      { ...letters, since: seconds() - 60 },
    ];
  }

  /** @param {NostrEvent} event */
  #account({ pubkey, created_at, content }) {
    if (pubkey === publicOf(this.#secret)) return "";
    const isNew = created_at > (this.#heard.get(pubkey) ?? 0) && content.length <= LONGEST_LETTER;
    return isNew ? (this.#mail?.phones.includes(pubkey) ? pubkey : "strangers") : null;
  }

  /** @param {NostrEvent} event @param {boolean} isStored */
  async #take(event, isStored) {
    const key = keyBetween(this.#secret, event.pubkey);
    if (event.pubkey === publicOf(this.#secret)) return this.#takeUpdate(event, key);
    const letter = unseal(event.content.split(" ")[0], key);
    if (!letter) return;
    if (this.#heard.size > 1000) this.#heard.clear();
    this.#heard.set(event.pubkey, event.created_at);
    // Nobody is still waiting for the reply to a question that was left on a relay.
    const fresh = isStored ? { ...letter, question: null } : letter;
    this.#enqueue({ phone: event.pubkey, id: event.id, letter: fresh });
  }

  /** One that this tab did not send: an earlier visit's, or another device's. @param {NostrEvent} event @param {Uint8Array} key */
  async #takeUpdate(event, key) {
    const whole = this.#pieces.add(event);
    const note = whole && (await unpack(whole.content, key));
    if (!note) return;
    this.#notes.push(note);
    if (event.created_at < (this.#times.get(TABLE) ?? 0)) return;
    // It has taken the place of ours, and its bundles followed it.
    this.#times.set(TABLE, event.created_at);
    const margin = this.#mail?.status === "claiming" ? 30 : 1;
    this.#earliest = Math.max(this.#earliest, event.created_at + margin);
    if (Date.now() - this.#repeatedAt < RETRY) return;
    [this.#repeatedAt, this.#sent] = [Date.now(), ""];
  }
}
