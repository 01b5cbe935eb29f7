// The player's end: it reads what the narrator publishes, and sends letters until they are answered.

import {
  keyBetween,
  LATEST,
  LETTER,
  Pieces,
  publicOf,
  seal,
  seconds,
  signed,
  TABLE,
  tagOf,
  unpack,
  unseal,
} from "./envelopes.js";
import { Relays } from "./relays.js";
import { PhoneStorage } from "./storage.js";

const PROTOCOL = 1;
/** As the narrator's device has them. */
const MOST_ACTIONS = 10;
const LONGEST_LETTER = 32_000;
/** In milliseconds: the waits before a letter is sent again, and for the reply to a question. */
const RESENDS = [6000, 20_000, 60_000];
const REPLY = 12_000;
const REPLY_IF_AWAY = 4000;

/**
 * @typedef {import("./storage.js").Action} Action
 * @typedef {object} Listener
 * @property {(topic: string) => void} changed With the topic that has news, or blank for the relays' state.
 * @property {(action: Action, outcome: Outcome | undefined) => void} settled
 * @property {() => void} forked
 * @property {(why: "revoked" | "newer") => void} stopped
 */

export class Seat {
  /** @type {{shared: SharedPart, own: OwnPart} | undefined} */
  view;
  /** By their names in the view. @type {Record<string, Bundle>} */
  bundles = {};
  /** Whether a question or an action has gone unanswered since the narrator was last heard. */
  seemsAway = false;
  storage;
  relays = new Relays({
    filters: (onlyNew) => this.#filters(onlyNew),
    account: (event) => this.#account(event),
    take: (event, isStored) => this.#take(event, isStored),
    taken: () => this.#listener.changed(""),
    changed: () => this.#listener.changed(""),
  });

  #link;
  #listener;
  #pieces = new Pieces();
  /** By topic, the term and the time of the latest. @type {Map<string, number[]>} */
  #ages = new Map();
  /** By phone, its latest letter and when that came. @type {Map<string, {event: NostrEvent, came: number}>} */
  #letters = new Map();
  /** By its letter's id, who waits for each reply. @type {Map<string, (reply: Reply | null) => void>} */
  #asked = new Map();
  #resends = 0;
  /** @type {number | undefined} */
  #resend;

  /** @param {import("./link.js").Link} link @param {Listener} listener */
  constructor(link, listener) {
    this.#link = link;
    this.#listener = listener;
    this.storage = new PhoneStorage(link.narrator);
  }

  async open() {
    const stored = this.storage.read(TABLE);
    if (stored) await this.#takeUpdate(stored, true);
    // The link may be newer than what was stored, or older.
    this.relays.use([...new Set([...(this.view?.shared.relays ?? []), ...this.#link.relays])]);
    if (this.storage.kept.outbox.length) this.#sendLetter();
  }

  /** How the narrator's updates name this phone. */
  get #name() {
    return publicOf(this.storage.kept.secret).slice(0, 16);
  }

  /**
   * Keeps the action, and sends it. Null if too much waits already.
   * @param {Omit<Action, "number" | "receipt" | "time">} given
   */
  act(given) {
    const { outbox, number } = this.storage.kept;
    const last = Math.max(number, this.view?.shared.phones[this.#name]?.done ?? 0);
    const receipt = this.view?.shared.receipts.at(-1) ?? "";
    const action = { ...given, number: last + 1, receipt, time: Date.now() };
    const size = [...outbox, action].reduce((sum, { body }) => sum + body.length + 500, 0);
    if (outbox.length >= MOST_ACTIONS || size > LONGEST_LETTER) return null;
    this.storage.change((kept) =>
      Object.assign(kept, { number: last + 1, outbox: [...outbox, action] }),
    );
    this.#resends = 0;
    this.#sendLetter();
    return action;
  }

  /** Null if no reply comes. @param {Question} question @returns {Promise<Reply | null>} */
  async ask(question) {
    const id = this.#sendLetter(question);
    const reply = await new Promise((resolve) => {
      this.#asked.set(id, resolve);
      setTimeout(resolve, this.seemsAway ? REPLY_IF_AWAY : REPLY, null);
    });
    this.#asked.delete(id);
    this.seemsAway = !reply;
    this.#listener.changed("");
    return reply;
  }

  /** The rolls that the others have sent, and that have not been made. */
  *othersRolls() {
    const { shared, own } = this.view ?? {};
    if (!(shared && own)) return;
    for (const [phone, { event, came }] of this.#letters) {
      const note = unseal(
        event.content.split(" ")[1] ?? "",
        keyBetween(own.key, this.#link.narrator),
      );
      if (phone.startsWith(this.#name) || !Array.isArray(note?.rolls)) continue;
      const { name, done = 0, unrolled = [] } = shared.phones[phone.slice(0, 16)] ?? {};
      for (const roll of note.rolls.slice(0, MOST_ACTIONS)) {
        const isRefused = unrolled.includes(roll?.number);
        if (!(roll?.number > done || isRefused)) continue;
        const [who, words] = [name ?? note.name, roll.words].map((text) =>
          String(text).slice(0, 120),
        );
        yield { who, words, isRefused, came };
      }
    }
  }

  /** Gives the letter's id. @param {Question} [question] */
  #sendLetter(question) {
    const { narrator, secret: link } = this.#link;
    const { secret, outbox, time } = this.storage.change((kept) => {
      kept.time = Math.max(seconds(), kept.time + 1);
    });
    const actions = outbox.map(({ number, address, body, receipt }) => ({
      number,
      address,
      body,
      receipt,
    }));
    const known = navigator.languages
      .map((tag) => tag.slice(0, 2))
      .find((code) => /pt|es|en/.test(code));
    const language = known ?? this.view?.own.language ?? "en";
    const parts = [seal({ link, language, actions, question }, keyBetween(secret, narrator))];
    const rolls = outbox
      .filter(({ proof }) => proof)
      .map(({ number, words }) => ({ number, words }));
    const { key, name } = this.view?.own ?? {};
    if (key && rolls.length) parts.push(seal({ name, rolls }, keyBetween(key, narrator)));
    const topic = question ? `question ${time}` : "letter";
    const events = signed(
      secret,
      { kind: LETTER, time, topic, tags: [["p", narrator]] },
      parts.join(" "),
    );
    this.relays.send(events, question && { until: Date.now() + REPLY });
    if (!question) this.#resendLater();
    return events[0].id;
  }

  /** The narrator's page reads the relays when it opens, so a few tries are enough. */
  #resendLater() {
    clearTimeout(this.#resend);
    if (this.#resends >= RESENDS.length) return;
    this.#resend = setTimeout(
      () => {
        if (this.storage.kept.outbox.length) this.#sendLetter();
      },
      RESENDS[this.#resends++],
    );
  }

  /** @param {boolean} onlyNew @returns {NostrFilter[]} */
  #filters(onlyNew) {
    const { narrator } = this.#link;
    const own = publicOf(this.storage.kept.secret);
    const topics = [TABLE, ...Object.values(this.view?.own.topics ?? {})];
    const since = (/** @type {number} */ time) => (onlyNew ? { since: time } : {});
    return [
      ...topics.map((topic) => ({
        kinds: [LATEST],
        authors: [narrator],
        "#t": [topic],
        ...since((this.#ages.get(topic)?.[1] ?? 0) + 1),
      })),
      { kinds: [LETTER], authors: [narrator], "#p": [own], limit: 1, ...since(seconds()) },
      { kinds: [LETTER], "#p": [narrator], limit: 40, ...since(seconds() - 60) },
    ];
  }

  /** @param {NostrEvent} event */
  #account(event) {
    const { pubkey, kind, created_at } = event;
    if (pubkey === this.#link.narrator) {
      const isWanted =
        kind === LETTER ? this.#asked.has(tagOf(event, "t")[0]) : this.#isNews(event);
      return isWanted ? "" : null;
    }
    if (created_at <= (this.#letters.get(pubkey)?.event.created_at ?? 0)) return null;
    return this.view?.shared.phones[pubkey.slice(0, 16)] ? pubkey : "strangers";
  }

  /** A later host outranks a later time. @param {NostrEvent} event */
  #isNews(event) {
    const [term, time] = this.#ages.get(tagOf(event, "t")[0]) ?? [0, 0];
    return (termOf(event) - term || event.created_at - time) > 0;
  }

  /** @param {NostrEvent} event @param {boolean} isStored */
  async #take(event, isStored) {
    const { narrator } = this.#link;
    if (event.pubkey !== narrator) {
      if (this.#letters.size > 100) this.#letters.clear();
      this.#letters.set(event.pubkey, { event, came: isStored ? 0 : Date.now() });
      return;
    }
    const [whole, topic] = [this.#pieces.add(event), tagOf(event, "t")[0]];
    if (!whole) return;
    if (event.kind === LETTER) {
      const key = keyBetween(this.storage.kept.secret, narrator);
      return this.#asked.get(topic)?.(await unpack(whole.content, key));
    }
    if (!isStored) this.seemsAway = false;
    await (topic === TABLE ? this.#takeUpdate(whole, false) : this.#takeBundle(whole));
  }

  /** @param {NostrEvent} event @param {boolean} isKept Whether it comes from this phone's storage. */
  async #takeUpdate(event, isKept) {
    const { narrator, secret, number } = this.#link;
    const { guest, secret: phone } = this.storage.kept;
    const open = (/** @type {string} */ key) => unpack(event.content, keyBetween(key, narrator));
    const lastLink = Number(tagOf(event, "host")[1]);
    /** @type {OwnPart | null} */
    const opened = await open(secret);
    /** @type {OwnPart | null} */
    const admitted = opened && !opened.is_for_many ? null : await open(phone);
    const own = admitted ?? opened;
    if (!own && number > lastLink) return; // the link is newer than this update
    if (!own || (own.is_for_many && guest && guest <= lastLink)) {
      if (isKept) return;
      // With a new invitation, whoever was shut out starts again as a stranger.
      this.storage.forget();
      this.relays.close();
      return own ? location.reload() : this.#listener.stopped("revoked");
    }
    /** @type {SharedPart} */
    const shared = await open(own.key);
    if (shared.protocol > PROTOCOL) return this.#listener.stopped("newer");
    const before = this.view;
    this.view = { shared, own };
    this.#ages.set(TABLE, [termOf(event), event.created_at]);
    this.#pin(shared, termOf(event), admitted?.link);
    this.#settle(shared, own);
    this.#listener.changed(TABLE);
    if (!isKept) this.storage.write(TABLE, event);
    if (!isKept) this.relays.use(shared.relays);
    if (JSON.stringify(before?.own.topics) === JSON.stringify(own.topics)) return;
    this.relays.resubscribe();
    for (const name of Object.keys(own.topics)) {
      const stored = this.storage.read(name);
      if (stored) await this.#takeBundle(stored);
    }
  }

  /** @param {NostrEvent} event */
  async #takeBundle(event) {
    const [topic, { narrator, secret }] = [tagOf(event, "t")[0], this.#link];
    const [name] =
      Object.entries(this.view?.own.topics ?? {}).find(([, own]) => own === topic) ?? [];
    if (!(name && this.view)) return;
    for (const key of name === "party" ? [this.view.own.key] : [this.storage.kept.secret, secret]) {
      const bundle = await unpack(event.content, keyBetween(key, narrator));
      if (!bundle) continue;
      this.bundles[name] = bundle;
      this.#ages.set(topic, [0, event.created_at]);
      this.#listener.changed(name);
      this.storage.write(name, event);
    }
  }

  /** Relays cannot prevent a fork, so each phone looks for the last entry that it saw. @param {SharedPart} shared @param {number} term @param {number | undefined} guest */
  #pin({ receipts, rewound }, term, guest) {
    const [seen, seenTerm] = this.storage.kept.pin ?? [receipts[0], term];
    const entry = Number.parseInt(seen, 10);
    const isForked =
      entry >= Number.parseInt(receipts[0], 10)
        ? !receipts.includes(seen)
        : seenTerm < rewound[0] && entry > rewound[1];
    this.storage.change((kept) => {
      kept.pin = [receipts.at(-1) ?? "", term];
      kept.guest = guest ?? kept.guest;
      if (!kept.link || this.view?.own.name) kept.link = this.#link.text;
    });
    if (isForked) this.#listener.forked();
  }

  /** @param {SharedPart} shared @param {OwnPart} own */
  #settle(shared, own) {
    const [done, { outbox }] = [shared.phones[this.#name]?.done ?? 0, this.storage.kept];
    const waiting = outbox.filter(({ number }) => number > done);
    if (waiting.length < outbox.length)
      this.storage.change((kept) => Object.assign(kept, { outbox: waiting }));
    for (const action of outbox.filter(({ number }) => number <= done)) {
      this.#listener.settled(action, own.outcomes[this.#name]?.[action.number]);
    }
    // The narrator is here, and may not have had the letter.
    if (waiting.length && this.#resends > 1) {
      this.#resends = 0;
      this.#resendLater();
    }
  }
}

/** @param {NostrEvent} event */
const termOf = (event) => Number(tagOf(event, "host")[0] ?? 0);
