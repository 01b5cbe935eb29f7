// Joins a player's page to its table, and keeps what is on the screen up to date.

import { Answers } from "./answers.js";
import { TABLE } from "./envelopes.js";
import { readLink } from "./link.js";
import { Outcomes } from "./outcomes.js";
import { Pages } from "./pages.js";
import { Player } from "./player.js";
import { say } from "./status.js";
import { showWaiting } from "./waiting.js";

/**
 * @typedef {object} HostPage What the host page's own scripts lend.
 * @property {string} invitation
 * @property {() => URL} address That of the page on the screen.
 * @property {(url: URL, how?: {entry: string}) => Promise<void>} visit
 * @property {(word: string) => void} showWord On the first screen.
 * @property {(word: string) => void} showFailure
 * @property {import("./outcomes.js").CheckAnswer} checkAnswer
 */

const SITE = new URL(".", location.href);
/** @returns {Promise<Response>} */
const never = () => new Promise(() => {});
/** The guides, Verify and the rest need Python, which the site's first page has. @param {URL} url */
const onSite = (url) =>
  /^\/[ce]\//.test(url.pathname) ? null : new URL(`#${url.pathname}${url.search}`, SITE);

/** Gives the pages' `fetch`. @param {HostPage} host */
export function join(host) {
  const link = readLink(host.invitation);
  if (!link) {
    host.showFailure("broken");
    return never;
  }
  /** The table's address when the page on the screen was opened. Blank until one is. */
  let home = "";
  let isStopped = false;
  const player = new Player(link, {
    changed,
    settled: (action, outcome) => outcomes.settle(action, outcome),
    forked() {
      outcomes.warn(say("forked"));
      if (home) setTimeout(() => reopen());
    },
    stopped: stop,
  });
  const pages = new Pages(player);
  const outcomes = new Outcomes(player, host.checkAnswer);
  const answers = new Answers(player, pages, outcomes);

  /** @param {string} why */
  function stop(why) {
    isStopped = true;
    player.relays.close();
    if (why === "otherLink")
      return location.replace(`${SITE}play.html#${player.storage.kept.link}`);
    if (why !== "newer") player.storage.forget();
    // With a new invitation, whoever was shut out starts again as a stranger.
    if (why === "rejoin") location.reload();
    else host.showFailure(why);
  }

  /** @param {string} topic */
  function changed(topic) {
    if (isStopped) return;
    const { pathname } = host.address();
    if (home !== pages.home && pages.bundleOf(pages.home)) return arrive(pathname);
    if (!home) return host.showWord(firstWord(player.relays));
    if (topic === TABLE && !player.seemsAway) narratorIsBack();
    const parts = topic && pages.news(pathname, topic !== TABLE);
    const isTranslated =
      topic !== TABLE && parts && parts.documentElement.lang !== document.documentElement.lang;
    // Opening the page again would wipe out what is typed in it, and any refusal.
    if (isTranslated && !document.querySelector("[data-remember], .refusal, [aria-busy]")) reopen();
    else if (parts && (!isTranslated || pathname === home))
      document.dispatchEvent(new CustomEvent("parts", { detail: parts }));
    drawStatus();
  }

  function reopen(url = host.address()) {
    host.visit(url, { entry: "keep" });
  }

  /** Takes away what said that they were not answering. */
  function narratorIsBack() {
    document.querySelector(".refusal:has([data-away])")?.remove();
    if (answers.missed) reopen(answers.missed);
  }

  /** A newcomer's first pages are in the narrator's language. @param {string} path */
  function askForOwnLanguage(path) {
    const { own } = player.view;
    if (own?.is_for_many && player.language !== own.language) {
      player.ask({ address: `${path}/more?lang=${player.language}`, is_fragment: false });
    }
  }

  /** Shows the first page, or follows the player into another mission. @param {string} path */
  function arrive(path) {
    const isLeft = home && `${path}/`.startsWith(`${home}/`);
    const next = isLeft ? pages.home + path.slice(home.length) : pages.home;
    const isFirst = !home;
    home = pages.home;
    if (isFirst) askForOwnLanguage(home);
    if (isFirst && path.startsWith(`${home}/`)) reopen();
    else if (isFirst || isLeft) host.visit(new URL(next, host.address()), { entry: "replace" });
    else changed("own");
  }

  function drawStatus() {
    showWaiting(player, pages.bundleOf(host.address().pathname), edit);
  }

  /** Opens a refused form again, as it was sent. @param {import("./storage.js").Action} action */
  async function edit({ page, form: id, body }) {
    await host.visit(new URL(page));
    const [form, fields] = [document.getElementById(id), new URLSearchParams(body)];
    for (const box of form?.querySelectorAll("input[type=text], textarea, select") ?? []) {
      const value = fields.get(box.getAttribute("name") ?? "");
      if (value !== null) Object.assign(box, { value });
    }
    form?.closest("details")?.setAttribute("open", "");
    form?.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("shown", () => {
    pages.forgetDrawn();
    changed(TABLE);
  });
  document.addEventListener("redrawn", () => home && drawStatus());
  addEventListener("storage", () => home && drawStatus());
  // Nothing on the site leads back here, so it opens beside the table.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='/']");
    const elsewhere = link instanceof HTMLAnchorElement && onSite(new URL(link.href));
    if (!elsewhere) return;
    event.preventDefault();
    open(elsewhere, "_blank", "noopener");
  });
  player.open();

  /** @param {URL} url @param {{method?: string, body?: any, headers?: Record<string, string>}} options */
  return async function request(url, { method, body, headers = {} } = {}) {
    const isFragment = "Proeza-Fragment" in headers;
    const elsewhere = onSite(url);
    if (elsewhere) {
      if (!isFragment) location.assign(elsewhere);
      return never();
    }
    if (method === "POST" && url.pathname.endsWith("/leave")) {
      player.storage.forget();
      location.replace(SITE);
      return never();
    }
    const response = await (method === "POST"
      ? answers.post(url, new URLSearchParams(body))
      : answers.get(url, isFragment));
    if (isStopped) return never();
    const reached = new URL(url.pathname + url.search + url.hash, SITE);
    // The narrator's page remembers the language, and sends the next pages in it.
    if (reached.searchParams.has("lang")) reached.searchParams.delete("lang");
    return Object.defineProperty(response, "url", { value: reached.href });
  };
}

/** @param {import("./relays.js").Relays} relays */
function firstWord({ state, hasRead }) {
  return state === "down" ? "noRelay" : hasRead ? "nothingYet" : "loading";
}
