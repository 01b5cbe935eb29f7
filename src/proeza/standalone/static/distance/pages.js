// A player's pages, put together from the narrator's latest update and bundles.

import { cleanPage, cleanPart } from "./cleaning.js";
import { entryOf } from "./view.js";

/** The name of a composer's screen, as `screens.py` gives it. @param {{get(name: string): unknown}} fields */
export const screenName = (fields) => `${fields.get("shown")} ${fields.get("step")}`;

/** @param {Document} page */
function screenOn(page) {
  const form = page.getElementById("composer");
  return form instanceof HTMLFormElement ? screenName(new FormData(form)) : "";
}

/**
 * The composer on the screen, with an extra such as a skill made into a chip. The narrator's page
 * reads it with the throw. Until then nobody has worked out what it does to the odds.
 * @param {HTMLElement} button
 */
export function withExtra(button) {
  const page = cleanPart(document.getElementById("dock")?.outerHTML ?? "");
  const chip = page.getElementById(button.id);
  if (!(chip instanceof HTMLButtonElement)) return page;
  const fields = [...new URLSearchParams(chip.value)].map(([name, value]) =>
    Object.assign(page.createElement("input"), { type: "hidden", name, value }),
  );
  Object.assign(chip, { id: `${chip.id}-chip`, className: "choice", name: "remove" });
  page.getElementById("chosen")?.append(chip, ...fields);
  page.querySelector("[name=shown]")?.setAttribute("value", "");
  for (const part of page.querySelectorAll("[data-previewed]")) part.replaceChildren();
  return page;
}

export class Pages {
  #player;
  /** What the table on the screen was last given. @type {{scene?: string, cards?: Cards, resting?: string}} */
  #drawn = {};

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  get home() {
    return this.#player.view.own?.home ?? "";
  }

  /** The name of the bundle that has this page. A player's own sheet comes before the party's. @param {string} path */
  bundleOf(path) {
    return ["own", "composer", "party"].find((name) => {
      return Object.hasOwn(this.#player.view.bundles[name]?.pages ?? {}, path);
    });
  }

  /** @param {string} path */
  page(path) {
    const name = this.bundleOf(path);
    if (!name) return null;
    const page = cleanPage(this.#player.view.bundles[name].pages[path]);
    if (path !== this.home) return page;
    for (const part of [...this.#tableParts({}).body.children]) {
      page.getElementById(part.id)?.replaceWith(part);
    }
    return page;
  }

  /** The composer with nothing chosen, as a part of a page. */
  resting() {
    const [frame, part] = [this.#player.view.bundles.own?.pages[this.home] ?? "", cleanPart("")];
    const dock = cleanPage(frame).getElementById("dock");
    if (dock) part.body.append(dock);
    return part;
  }

  /** @param {string} name */
  screen(name) {
    const html = this.#found("screens", name);
    if (html) return cleanPart(html);
    const resting = this.resting();
    return screenOn(resting) === name ? resting : null;
  }

  /** The screen that a tap leads to, if the narrator's page drew it ahead. @param {string} tap */
  after(tap) {
    const name = this.#found("taps", tap);
    if (name === undefined) return null;
    // The way back may name a resting screen that has changed since.
    return this.screen(name) ?? (tap.includes(" remove=") ? this.resting() : null);
  }

  /** @param {"screens" | "taps"} kind @param {string} name */
  #found(kind, name) {
    // Until a new mission's bundle has come, the last one's screens would roll in the wrong mission.
    const current = Object.values(this.#player.view.bundles).filter(({ pages }) =>
      Object.keys(pages).some((path) => path.startsWith(`${this.home}/`)),
    );
    const sets = current.map((bundle) => bundle[kind] ?? {});
    return sets.find((each) => Object.hasOwn(each, name))?.[name];
  }

  /** A page was just shown, so nothing is known of what it has. */
  forgetDrawn() {
    this.#drawn = { resting: screenOn(this.resting()) };
  }

  /** What has changed of the page at this path, after news of this topic. @param {string} path @param {boolean} isBundle */
  news(path, isBundle) {
    if (!isBundle) return path === this.home ? this.#tableParts(this.#drawn) : null;
    const page = this.page(path);
    if (page && path === this.home) {
      const [now, resting] = [screenOn(document), screenOn(page)];
      // What the player has chosen stays.
      if (now && resting && now !== this.#drawn.resting) page.getElementById("dock")?.remove();
      this.#drawn = { resting };
    }
    return page;
  }

  /** Those that differ from what was `drawn`, which is brought up to date. @param {{scene?: string, cards?: Cards}} drawn */
  #tableParts(drawn) {
    const { own, shared } = this.#player.view;
    if (!(own && shared)) return cleanPart("");
    const table = shared.tables[own.table];
    const [scene, cards] = [table.scene + own.clock, { ...table.cards, ...own.cards }];
    const before = drawn.cards;
    const isPartial = before && Object.keys(before).every((id) => id in cards);
    const changed = Object.entries(cards)
      .filter(([id, card]) => !(isPartial && String(before[id]) === String(card)))
      .sort(([, a], [, b]) => b[0] - a[0]);
    // One pass of the sanitiser costs less than one for each.
    const html = changed.map(([, card]) => card[1]).join("");
    const page = cleanPart((scene === drawn.scene ? "" : scene) + table.frame + html);
    Object.assign(drawn, { scene, cards });
    const list = page.getElementById("cards");
    list?.prepend(...page.querySelectorAll("body > li"));
    list?.toggleAttribute("data-partial", Boolean(isPartial));
    if (own.clock) page.querySelector("#clock")?.remove(); // the public's, which comes first
    const entries = String(entryOf(shared.receipts.at(-1)));
    for (const part of page.querySelectorAll("[data-at]")) part.setAttribute("data-at", entries);
    page.getElementById("after")?.setAttribute("value", entries);
    const { proved } = this.#player.storage.kept;
    for (const [id, [place]] of changed) {
      page.getElementById(id)?.toggleAttribute("data-proved", proved.includes(`${id} ${place}`));
    }
    return page;
  }
}
