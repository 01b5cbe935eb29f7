// The player's end: it follows what the narrator publishes, and sends letters until they are answered.

import {
  keyBetween,
  LATEST,
  LETTER,
  PASSING,
  Pieces,
  publicOf,
  QUESTION,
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
import { View } from "./view.js";

/** As the narrator's device has them. */
const MOST_ACTIONS = 10;
const LONGEST_LETTER = 32_000;
/** In milliseconds: the waits before a letter is sent again, and for the reply to a question. */
const RESENDS = [6000, 20_000, 60_000];
const REPLY = 12_000;

/**
 * @typedef {import("./storage.js").Action} Action
 * @typedef {object} Listener
 * @property {(news: string) => void} changed With `TABLE` or a bundle's name, or else blank.
 * @property {(action: Action, outcome: Outcome | undefined) => void} settled
 * @property {() => void} forked
 * @property {(why: "newer" | "revoked" | "rejoin" | "otherLink") => void} stopped
 */

export class Player {
  /** Whether a question or an action has gone unanswered since the narrator was last heard. */
  seemsAway = false;
  storage;
  view;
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
  /** By phone, its latest letter and when that came. @type {Map<string, {event: NostrEvent, came: number}>} */
  #letters = new Map();
  /** By a question's id, who waits for its reply. @type {Map<string, (reply: Reply | null) => void>} */
  #asked = new Map();
  #resends = 0;
  /** @type {number | undefined} */
  #resend;

  /** @param {import("./link.js").Link} link @param {Listener} listener */
  constructor(link, listener) {
    this.#link = link;
    this.#listener = listener;
    this.storage = new PhoneStorage(link.narrator);
    this.view = new View(link, this.storage);
  }

  async open() {
    const stored = this.storage.read(TABLE);
    const isRead = stored && ["read", "forked"].includes(await this.view.takeUpdate(stored));
    // The link may be newer than what was stored, or older.
    this.relays.use([...new Set([...(this.view.shared?.relays ?? []), ...this.#link.relays])]);
    if (isRead) await this.#follow(true);
    if (this.storage.kept.outbox.length) this.#sendLetter();
  }

  /** The one that this phone's owner reads. */
  get language() {
    const wishes = navigator.languages.map((tag) => tag.slice(0, 2));
    return wishes.find((code) => /pt|es|en/.test(code)) ?? this.view.own?.language ?? "en";
  }

  /** How the narrator's updates name this phone. */
  get #name() {
    return publicOf(this.storage.kept.secret).slice(0, 16);
  }

  /** The number of its last action that was done or refused. */
  get #done() {
    return this.view.shared?.phones[this.#name]?.done ?? 0;
  }

  /**
   * Keeps the action, and sends it. Null if too much waits already.
   * @param {Omit<Action, "number" | "receipt" | "time">} given
   */
  act(given) {
    const number = Math.max(this.storage.kept.number, this.#done) + 1;
    const receipt = this.view.shared?.receipts.at(-1) ?? "";
    const action = { ...given, number, receipt, time: Date.now() };
    const outbox = [...this.storage.kept.outbox, action];
    const size = outbox.reduce((sum, { body }) => sum + body.length + 500, 0);
    if (outbox.length > MOST_ACTIONS || size > LONGEST_LETTER) return null;
    this.storage.change((kept) => Object.assign(kept, { number, outbox }));
    this.#resends = 0;
    this.#sendLetter();
    return action;
  }

  /** Null if no reply comes. @param {Question} question @returns {Promise<Reply | null>} */
  async ask(question, patience = REPLY) {
    const events = this.#signed(PASSING, QUESTION, [this.#sealed(question)]);
    const reply = await new Promise((resolve) => {
      this.#asked.set(events[0].id, resolve);
      this.relays.send(events, { until: Date.now() + REPLY });
      setTimeout(resolve, this.seemsAway ? patience / 3 : patience, null);
    });
    this.#asked.delete(events[0].id);
    this.seemsAway = !reply;
    this.#listener.changed("");
    return reply;
  }

  /** The rolls that the others have sent, and that have not been made. */
  *othersRolls() {
    const { shared, own } = this.view;
    if (!(shared && own)) return;
    const key = keyBetween(own.key, this.#link.narrator);
    for (const [phone, { event, came }] of this.#letters) {
      const note = unseal(event.content.split(" ")[1] ?? "", key);
      if (phone.startsWith(this.#name) || !Array.isArray(note?.rolls)) continue;
      const { name, done = 0, unrolled = [] } = shared.phones[phone.slice(0, 16)] ?? {};
      for (const roll of note.rolls.slice(0, MOST_ACTIONS)) {
        const isRefused = unrolled.includes(roll?.number);
        if (!(roll?.number > done || isRefused)) continue;
        const [who, words] = [name || note.name, roll.words].map((text) =>
          String(text).slice(0, 120),
        );
        yield { who, words, isRefused, came };
      }
    }
  }

  /** It has every action that waits, and tells the table of the rolls among them. */
  #sendLetter() {
    const [parts, { own }] = [[this.#sealed()], this.view];
    const rolling = this.storage.kept.outbox.filter(({ proof }) => proof);
    const rolls = rolling.map(({ number, words }) => ({ number, words }));
    if (own && rolls.length)
      parts.push(seal({ name: own.name, rolls }, keyBetween(own.key, this.#link.narrator)));
    this.relays.send(this.#signed(LATEST, LETTER, parts));
    this.#resendLater();
  }

  /** What only the narrator reads. A question has the actions too, so that it never overtakes them. @param {Question} [question] */
  #sealed(question) {
    const [{ narrator, secret: link }, { secret, outbox }] = [this.#link, this.storage.kept];
    const actions = outbox.map(({ number, address, body, receipt }) => ({
      number,
      address,
      body,
      receipt,
    }));
    return seal({ link, language: this.language, actions, question }, keyBetween(secret, narrator));
  }

  /** @param {number} kind @param {string} topic @param {string[]} parts */
  #signed(kind, topic, parts) {
    const { secret, time } = this.storage.change((kept) => {
      kept.time = Math.max(seconds(), kept.time + 1);
    });
    return signed(
      secret,
      { kind, time, topic, tags: [["p", this.#link.narrator]] },
      parts.join(" "),
    );
  }

  /** The narrator's page reads the relays when it opens, so a few tries are enough. */
  #resendLater() {
    clearTimeout(this.#resend);
    const again = () => this.storage.kept.outbox.length && this.#sendLetter();
    if (this.#resends < RESENDS.length) this.#resend = setTimeout(again, RESENDS[this.#resends++]);
  }

  /** @param {boolean} onlyNew @returns {NostrFilter[]} */
  #filters(onlyNew) {
    const { narrator } = this.#link;
    const since = (/** @type {number} */ time) => (onlyNew ? { since: time } : {});
    const published = this.view.topics.map((topic) => {
      return {
        kinds: [LATEST],
        authors: [narrator],
        "#t": [topic],
        ...since(this.view.age(topic)[1] + 1),
      };
    });
    const letters = { kinds: [LATEST], "#p": [narrator], limit: 100, ...since(seconds() - 60) };
    const replies = { kinds: [PASSING], "#p": [publicOf(this.storage.kept.secret)], limit: 1 };
    return [...published, letters, ...(onlyNew ? [] : [{ ...replies, authors: [narrator] }])];
  }

  /** @param {NostrEvent} event */
  #account(event) {
    const { pubkey, kind, created_at } = event;
    if (pubkey === this.#link.narrator) {
      const isWanted =
        kind === PASSING ? this.#asked.has(tagOf(event, "t")[0]) : this.view.isNews(event);
      return isWanted ? "" : null;
    }
    if (created_at <= (this.#letters.get(pubkey)?.event.created_at ?? 0)) return null;
    return this.view.shared?.phones[pubkey.slice(0, 16)] ? pubkey : "strangers";
  }

  /** @param {NostrEvent} event @param {boolean} isStored */
  async #take(event, isStored) {
    const { narrator } = this.#link;
    if (event.pubkey !== narrator) {
      if (this.#letters.size > 200) this.#letters.clear();
      this.#letters.set(event.pubkey, { event, came: isStored ? 0 : Date.now() });
      return;
    }
    const [whole, topic] = [this.#pieces.add(event), tagOf(event, "t")[0]];
    if (!whole) return;
    if (event.kind === PASSING) {
      const key = keyBetween(this.storage.kept.secret, narrator);
      return this.#asked.get(topic)?.(await unpack(whole.content, key));
    }
    if (topic === TABLE) return this.#takeUpdate(whole);
    const name = await this.view.takeBundle(whole);
    if (!name) return;
    this.#listener.changed(name);
    this.storage.write(name, whole);
  }

  /** @param {NostrEvent} event */
  async #takeUpdate(event) {
    const topics = String(this.view.topics);
    const verdict = await this.view.takeUpdate(event);
    if (verdict === "tooOld") return;
    if (verdict !== "read" && verdict !== "forked") return this.#listener.stopped(verdict);
    if (verdict === "forked") this.#listener.forked();
    this.seemsAway = false;
    await this.#follow(topics !== String(this.view.topics));
    this.storage.write(TABLE, event);
    this.relays.use(this.view.shared?.relays ?? []);
  }

  /** What comes of a new update. @param {boolean} hasNewTopics */
  async #follow(hasNewTopics) {
    const { outbox } = this.storage.kept;
    const waiting = outbox.filter(({ number }) => number > this.#done);
    this.storage.change((kept) => Object.assign(kept, { outbox: waiting }));
    for (const action of outbox.filter((each) => !waiting.includes(each))) {
      this.#listener.settled(action, this.view.own?.outcomes[this.#name]?.[action.number]);
    }
    // The narrator is here, and may not have had the letter.
    if (waiting.length && this.#resends > 1) {
      this.#resends = 0;
      this.#resendLater();
    }
    this.#listener.changed(TABLE);
    if (!hasNewTopics) return;
    this.relays.resubscribe();
    for (const name of await this.view.recallBundles()) this.#listener.changed(name);
  }
}
