// `fetch` for the pages' scripts. It answers from what the phone has, and else asks the narrator.

import { cleanPage, cleanPart } from "./cleaning.js";
import { describe, typedIn } from "./describe.js";
import { randomHex } from "./envelopes.js";
import { announce, reasonIn } from "./outcomes.js";
import { screenName, withExtra } from "./pages.js";
import { line, say } from "./status.js";

const TABLE_PATH = /^\/c\/[^/]+$/;
/** A composer's buttons: those that record something, and those that only lead to another screen. */
const RECORDING = ["roll", "propose", "save"];
const LEADING = ["start", "add", "remove", "open"];

/** How long an extra waits for the narrator's page to draw it, in milliseconds. */
const EXTRA_PATIENCE = 2000;

/** The form that was sent last, and its button. @type {{form?: HTMLFormElement, button?: HTMLElement | null}} */
let sent = {};
addEventListener(
  "submit",
  ({ target, submitter }) => {
    if (target instanceof HTMLFormElement) sent = { form: target, button: submitter };
  },
  true,
);

/** @param {BodyInit} body @param {string} type */
const reply = (body, type, status = 200, headers = {}) =>
  new Response(body, {
    status,
    headers: { ...headers, "content-type": type, "proeza-reply": "1" },
  });

/** @param {Document} page */
const html = (page, status = 200) =>
  reply(`<!doctype html>${page.documentElement.outerHTML}`, "text/html", status);

/** As the application words a refusal. @param {string} text */
function refusal(text, isAway = false) {
  const page = cleanPart("");
  page.body.appendChild(line("notice notice-error", text)).dataset.field = "";
  page.querySelector("span")?.toggleAttribute("data-away", isAway);
  return html(page, 400);
}

export class Answers {
  /** The page that could not be had, while the one that says so is showing. @type {URL | undefined} */
  missed;

  #player;
  #pages;
  #outcomes;

  /**
   * @param {import("./player.js").Player} player
   * @param {import("./pages.js").Pages} pages
   * @param {import("./outcomes.js").Outcomes} outcomes
   */
  constructor(player, pages, outcomes) {
    this.#player = player;
    this.#pages = pages;
    this.#outcomes = outcomes;
  }

  /** @param {URL} url @param {boolean} isFragment */
  async get(url, isFragment) {
    const { pathname, search, searchParams } = url;
    if (!isFragment) this.missed = undefined;
    const start = searchParams.get("start");
    const page = !search || start ? this.#pages.page(pathname) : null;
    const dock = start && this.#pages.after(`start=${start}`)?.getElementById("dock");
    if (page && dock) page.getElementById("dock")?.replaceWith(dock);
    if (page && (dock || !start)) return html(page);
    const asked = await this.#ask({ address: pathname + search, is_fragment: isFragment });
    if (!(asked || isFragment || page)) this.missed = url;
    return asked ?? (isFragment ? refusal(say("away")) : this.#awayPage(page));
  }

  /** @param {URL} url @param {URLSearchParams} fields */
  async post({ pathname, search }, fields) {
    const [address, isComposer] = [pathname + search, TABLE_PATH.test(pathname)];
    fields.delete("_csrf");
    if (isComposer && fields.get("do") === "preview") return html(this.#preview(pathname, fields));
    // A face of a real die may or may not be the throw's last, which only the narrator's page knows.
    const records = RECORDING.some((name) => fields.has(name)) && !fields.get("typed-face");
    if (isComposer ? records : pathname.includes("/do/"))
      return this.#act(address, fields, isComposer);
    const screen = pathname === this.#pages.home && this.#prepared(fields);
    if (screen) return html(screen);
    const question = { address, body: String(fields), is_fragment: true };
    const extra = isComposer && fields.has("add") && sent.button?.closest(".extras") && sent.button;
    const asked = await this.#ask(question, isComposer, extra ? EXTRA_PATIENCE : undefined);
    if (extra && !asked) return html(withExtra(extra));
    return asked ?? refusal(say(isComposer ? "awayTap" : "away"), true);
  }

  /** The screen as it was left, for a page that is opened again. @param {string} path @param {URLSearchParams} fields */
  #preview(path, fields) {
    const screen = path === this.#pages.home ? this.#pages.screen(screenName(fields)) : null;
    for (const box of screen?.querySelectorAll("input[type=text]") ?? []) {
      box.setAttribute("value", fields.get(box.getAttribute("name") ?? "") ?? "");
    }
    return screen ?? cleanPart("");
  }

  /** @param {URLSearchParams} fields */
  #prepared(fields) {
    const name = LEADING.find((each) => fields.has(each));
    const isTyped = sent.form && typedIn(sent.form).length > 0;
    if (!name || fields.has("faces") || (isTyped && ["add", "open"].includes(name))) return null;
    const tap = `${name}=${fields.get(name)}`;
    if (tap === "start=") return this.#pages.resting();
    const screen = this.#pages.after(name === "start" ? tap : `${screenName(fields)} ${tap}`);
    // Taking a chip off must never leave a player stuck.
    return screen ?? (name === "remove" && this.#player.seemsAway ? this.#pages.resting() : null);
  }

  /** @param {string} address @param {URLSearchParams} fields @param {boolean} isComposer */
  async #act(address, fields, isComposer) {
    const proof = isComposer ? this.#proofAhead(fields) : proofOfAnswer(fields);
    const [form, page] = [sent.form?.getAttribute("id") ?? "", document.baseURI];
    const waiting = this.#player.storage.kept.outbox.map((each) => each.proof?.commitment);
    // Another tab has sent this very answer.
    if (proof?.commitment && waiting.includes(proof.commitment))
      return this.#done(address, null, isComposer);
    const action = this.#player.act({
      address,
      body: String(fields),
      words: sent.form ? describe(sent.form, sent.button ?? null) : "",
      form,
      page,
      proof,
    });
    if (!action) return refusal(say("tooMuch"));
    const outcome = await this.#outcomes.of(action);
    if (outcome?.refusal === undefined) return this.#done(address, outcome, isComposer);
    const refused = cleanPart(outcome.refusal);
    if (!refused.querySelector("[data-field]")) return refusal(say("refused"));
    if (!refused.querySelector("[data-field=shown]")) return html(refused, 400);
    announce(reasonIn(outcome.refusal), "error");
    return this.#emptied(address);
  }

  /** Adds a nonce to a throw, for one of the secrets that the narrator keeps for this player. @param {URLSearchParams} fields */
  #proofAhead(fields) {
    const taken = this.#player.storage.kept.outbox.map(({ proof }) => proof?.commitment);
    const commitment =
      this.#player.view.own?.commitments.find((each) => !taken.includes(each)) ?? "";
    if (!fields.has("roll") || fields.get("dice")) return undefined;
    const nonce = randomHex(16);
    fields.set("commitment", commitment);
    fields.set("nonce", nonce);
    return { commitment, nonce, call: ":0" };
  }

  /** With no `outcome` it still waits. @param {string} address @param {Outcome | null} outcome @param {boolean} isComposer */
  #done(address, outcome, isComposer) {
    const notices = outcome?.notices ?? [];
    if (isComposer) {
      for (const notice of notices) announce(notice);
      return this.#emptied(address);
    }
    const [, home, then] = /^(\/c\/[^/]+).*\?then=([\w/]*)$/.exec(address) ?? [];
    const go = home && (then ? `${home}/${then}` : home);
    return reply(
      JSON.stringify({ go, notices, entry: outcome ? 0 : null }),
      "application/json",
      202,
    );
  }

  /** This table's composer with nothing chosen. @param {string} address @returns {Promise<Response>} */
  async #emptied(address) {
    if (this.#pages.bundleOf(address) === "own") return html(this.#pages.resting());
    const asked = await this.#player.ask({ address, body: "start=", is_fragment: true });
    return html(cleanPart(asked?.text ?? ""));
  }

  /** Null if the narrator's page does not answer. @param {Question} question @param {number} [patience] */
  async #ask(question, isComposer = false, patience = undefined) {
    const asked = await this.#player.ask(question, patience);
    if (!asked) return null;
    const { status, headers, text } = asked;
    const disposition = headers["content-disposition"];
    if (disposition)
      return reply(text, "application/octet-stream", 200, { "content-disposition": disposition });
    if (headers["content-type"]?.includes("json"))
      return this.#done(question.address, JSON.parse(text), isComposer);
    if (/^\s*<!doctype/i.test(text)) return html(cleanPage(text), status);
    return question.is_fragment ? html(cleanPart(text), status) : this.#notice(reasonIn(text));
  }

  /** @param {Document | null} table The table, if it was only the composer that could not be set up. */
  #awayPage(table) {
    if (!table) return this.#notice(say("away"));
    setTimeout(announce, 100, say("awayTap"));
    return html(table);
  }

  /** A page that has only this to say. @param {string} text */
  #notice(text) {
    const page = this.#pages.page(`${this.#pages.home}/more`) ?? cleanPage("");
    page.querySelector("main > .single")?.replaceWith(line("card narrow", text));
    return html(page, 503);
  }
}

/** What the page held of a call before the roll. @param {URLSearchParams} fields */
function proofOfAnswer(fields) {
  const [nonce, { commitment, call }] = [fields.get("nonce"), sent.form?.dataset ?? {}];
  return nonce && commitment && call ? { commitment, call, nonce } : undefined;
}
