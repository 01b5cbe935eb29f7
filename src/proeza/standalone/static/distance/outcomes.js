// What becomes of a player's actions: waiting for each a moment, checking its dice, and telling of it.

import { cleanPart } from "./cleaning.js";
import { say } from "./status.js";

/** How long a form waits for the narrator before it lets the player go on, in milliseconds. */
const MOMENT = 2500;
/** A card leaves out some faces of a larger roll. */
const MOST_COMPARED = 20;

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
  #player;
  #checkAnswer;
  /** By an action's number, the form that still waits for it. @type {Map<number, (outcome: Outcome | null) => void>} */
  #waiting = new Map();

  /** @param {import("./player.js").Player} player @param {CheckAnswer} checkAnswer */
  constructor(player, checkAnswer) {
    this.#player = player;
    this.#checkAnswer = checkAnswer;
  }

  /** Null if it does not come at once. @param {Action} action @returns {Promise<Outcome | null>} */
  async of({ number }) {
    const outcome = await new Promise((resolve) => {
      this.#waiting.set(number, resolve);
      setTimeout(resolve, this.#player.seemsAway ? MOMENT / 5 : MOMENT, null);
    });
    this.#waiting.delete(number);
    this.#player.seemsAway = !outcome;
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
    this.#player.storage.change((kept) => {
      const others = kept.warnings.filter((each) => each.text !== text);
      kept.warnings = [...others, { text, action }].slice(-10);
    });
  }

  /** @param {Action} action @param {Outcome} outcome */
  #check({ proof, words }, { answers: [answer] = [], is_proposal }) {
    if (!proof || is_proposal) return;
    const { own, shared } = this.#player.view;
    const isCalled = Object.keys(own?.cards ?? {}).some((id) => id.startsWith("call-"));
    if (!answer && isCalled) return announce(say("notRolled", { words }), "done");
    if (answer?.origin !== "proved") return this.warn(say("unchecked", { words }));
    const id = `call-${answer.call}`;
    const [place, card] = own?.cards[id] ?? shared?.tables[own?.table ?? 0].cards[id] ?? [];
    const shown = [...cleanPart(card ?? "").querySelectorAll(".die")].map((die) => die.textContent);
    const { faces, sides = [] } = answer.dice;
    if (!faces) return announce(say("sealed", { words }), "done");
    if (this.#checkAnswer(answer, proof, proof.nonce) !== "proved")
      return this.warn(say("unproved", { words }));
    if (!card) return; // play has moved on, and it is in the history
    // The card is the narrator's word too. So is which faces a reroll could not show.
    const numbered = faces.filter((_face, index) => sides[index]).slice(0, MOST_COMPARED);
    const isShown = numbered.every((face) => shown.includes(String(face)));
    if (!isShown || answer.narrowed)
      return this.warn(say("drawn", { words, faces: faces.slice(0, MOST_COMPARED).join(", ") }));
    this.#player.storage.change((kept) => {
      kept.proved = [...kept.proved, `${id} ${place}`].slice(-40);
    });
  }
}
