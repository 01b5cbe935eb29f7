// What becomes of a player's actions: waiting for each a moment, checking its dice, and telling of it.

import { cleanPart } from "./cleaning.js";
import { say } from "./status.js";

/** How long a form waits for the narrator before it lets the player go on, in milliseconds. */
const MOMENT = 2500;

/**
 * @typedef {import("./storage.js").Action} Action
 * @typedef {(answer: unknown, seen: object, nonce: string) => string} CheckAnswer As in `proof.js`.
 */

/** @param {string} text @param {string} [tone] */
export const announce = (text, tone) =>
  document.dispatchEvent(new CustomEvent("announce", { detail: { text, tone } }));

/** The reason in a refusal's HTML. @param {string} html */
export const reasonIn = (html) =>
  cleanPart(html).querySelector("span")?.textContent || say("refused");

export class Outcomes {
  #seat;
  #checkAnswer;
  /** By an action's number, the form that still waits for it. @type {Map<number, (outcome: Outcome | null) => void>} */
  #waiting = new Map();

  /** @param {import("./player.js").Seat} seat @param {CheckAnswer} checkAnswer */
  constructor(seat, checkAnswer) {
    this.#seat = seat;
    this.#checkAnswer = checkAnswer;
  }

  /** Null if it does not come at once. @param {Action} action @returns {Promise<Outcome | null>} */
  async of({ number }) {
    const outcome = await new Promise((resolve) => {
      this.#waiting.set(number, resolve);
      setTimeout(resolve, this.#seat.seemsAway ? MOMENT / 5 : MOMENT, null);
    });
    this.#waiting.delete(number);
    this.#seat.seemsAway = !outcome;
    return outcome;
  }

  /** There is no `outcome` if it was done on another of the narrator's devices. @param {Action} action @param {Outcome} [outcome] */
  settle(action, outcome = {}) {
    const form = this.#waiting.get(action.number);
    const { words } = action;
    if (outcome.refusal === undefined) this.#check(action, outcome);
    else if (!form) this.warn(say("notDone", { words, why: reasonIn(outcome.refusal) }), action);
    if (form) form(outcome);
    else for (const notice of outcome.notices ?? []) announce(notice);
  }

  /** @param {string} text @param {Action} [action] One whose form can be filled in again. */
  warn(text, action) {
    this.#seat.storage.change((kept) => {
      const others = kept.warnings.filter((each) => each.text !== text);
      kept.warnings = [...others, { text, action }].slice(-10);
    });
  }

  /** @param {Action} action @param {Outcome} outcome */
  #check({ proof, words }, { answers = [], is_proposal }) {
    if (!proof || is_proposal) return;
    const [answer] = answers;
    if (!answer) return this.warn(say("unchecked", { words }));
    // The dice of a throw against a secret sheet may be sealed, which the player cannot know ahead.
    const sealed = proof.sealed && Boolean(answer.proof);
    const verdict = this.#checkAnswer(answer, { ...proof, sealed }, proof.nonce);
    if (verdict === "sealed") return;
    if (verdict !== "proved") return this.warn(say("unproved", { words }));
    const { own, shared } = this.#seat.view ?? {};
    const id = `call-${answer.call}`;
    const [place] = shared?.tables[own?.table ?? 0].cards[id] ?? [];
    this.#seat.storage.change((kept) => {
      kept.proved = [...kept.proved, `${id} ${place}`].slice(-40);
    });
  }
}
