// What a player's phone keeps of one table. Its tabs share it, so each change reads it anew.

import { randomHex } from "./envelopes.js";

/**
 * @typedef {object} Action A form that was sent, and waits to be done or refused.
 * @property {number} number
 * @property {string} address
 * @property {string} body
 * @property {string} receipt
 * @property {string} words What the table is told of it.
 * @property {string} form The form's id.
 * @property {string} page The address of the form's page.
 * @property {number} time
 * @property {{commitment: string, call: string, nonce: string}} [proof]
 *
 * @typedef {{text: string, action?: Action}} Warning It stays until it is dismissed.
 *
 * @typedef {object} Kept
 * @property {string} secret The phone's signing key.
 * @property {string} [link]
 * @property {number} [guest] The number of the link that the narrator made for this phone.
 * @property {number} number That of its last action.
 * @property {number} time That of its last letter.
 * @property {Action[]} outbox
 * @property {Warning[]} warnings
 * @property {string[]} proved Each card whose dice it checked, with its place.
 * @property {{receipt: string, age: import("./view.js").Age}} [pin] The last entry that it has seen.
 */

export class PhoneStorage {
  #prefix;
  /** Where the browser refuses to store, all lasts until the page is closed. @type {Map<string, string>} */
  #unstored = new Map();

  /** @param {string} narrator Their public key. */
  constructor(narrator) {
    this.#prefix = `proeza-table-${narrator}-`;
  }

  /** @returns {Kept} */
  get kept() {
    const fresh = { number: 0, time: 0, outbox: [], warnings: [], proved: [] };
    return this.read("phone") ?? this.write("phone", { ...fresh, secret: randomHex() });
  }

  /** @param {(kept: Kept) => void} change */
  change(change) {
    const { kept } = this;
    change(kept);
    return this.write("phone", kept);
  }

  /** @param {string} name @returns {any} */
  read(name) {
    try {
      return JSON.parse(
        this.#unstored.get(name) ?? localStorage.getItem(this.#prefix + name) ?? "",
      );
    } catch {
      return null;
    }
  }

  /** @template T @param {string} name @param {T} value */
  write(name, value) {
    try {
      localStorage.setItem(this.#prefix + name, JSON.stringify(value));
      this.#unstored.delete(name);
    } catch {
      this.#unstored.set(name, JSON.stringify(value));
    }
    return value;
  }

  forget() {
    this.#unstored.clear();
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      for (const key of own) localStorage.removeItem(key);
    } catch {
      // Nothing was stored.
    }
  }
}
