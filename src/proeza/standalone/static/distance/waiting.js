// What a player's page says under its title: how fresh it is, what waits, and what went wrong.

import { button, line, nudge, say, showLines, TONES, when } from "./status.js";

/** What is settled sooner than this is never shown as waiting, in milliseconds. */
const GRACE = 800;
/** @type {number | undefined} */
let timer;

/**
 * @param {import("./player.js").Seat} seat
 * @param {string | undefined} bundle The one that the page on the screen is from.
 * @param {(action: import("./storage.js").Action) => void} edit
 */
export function showWaiting(seat, bundle, edit) {
  const again = () => showWaiting(seat, bundle, edit);
  const { outbox, warnings } = seat.storage.kept;
  const rolls = [...seat.othersRolls()];
  const isOverdue = (/** @type {number} */ time) => Date.now() - time >= GRACE;
  const own = outbox.filter(({ time }) => isOverdue(time));
  const others = rolls.filter(({ came }) => isOverdue(came));
  clearTimeout(timer);
  if (own.length + others.length < outbox.length + rolls.length) timer = setTimeout(again, GRACE);

  /** @param {import("./storage.js").Warning} warning */
  function warningLine({ text, action }) {
    const dismiss = () => {
      seat.storage.change((kept) => {
        kept.warnings = kept.warnings.filter((each) => each.text !== text);
      });
      again();
    };
    const close = button("✕", dismiss);
    close.ariaLabel = say("dismiss");
    if (!action || action.proof || action.form === "composer")
      return line("notice notice-error", text, close);
    const retry = button(say("edit"), () => {
      dismiss();
      edit(action);
    });
    return line("notice notice-error", text, retry, close);
  }

  showLines([
    freshness(seat, bundle, own.length > 0),
    ...warnings.map(warningLine),
    ...own.map(({ words }) => line("notice own-waiting", say("waiting", { words }))),
    ...others.map(({ isRefused, who, words }) =>
      line(
        "notice others-waiting",
        say(isRefused ? "othersRefused" : "othersWaiting", { who, words }),
      ),
    ),
  ]);
  // A second tap would only be refused.
  for (const form of document.querySelectorAll("form.seat, form#claim")) {
    form.toggleAttribute(
      "inert",
      outbox.some((action) => action.form === form.getAttribute("id")),
    );
  }
}

/** @param {import("./player.js").Seat} seat @param {string | undefined} bundle @param {boolean} isWaiting */
function freshness({ view, bundles, relays: { state }, seemsAway }, bundle, isWaiting) {
  if (!view) return line("link-state unsure", say("connecting"));
  const time = when(view.shared.time);
  const call = nudge(say("openTable", { name: view.shared.name }));
  const updated = say("updated", { time });
  if (state !== "up") return line(`link-state ${TONES[state]}`, `${say(state)} ${updated}`, call);
  if (view.own.is_full && isWaiting) return line("link-state cut", say("full"), call);
  if (isWaiting || seemsAway) return line("link-state unsure", say("lastSeen", { time }), call);
  const isSheet = bundle && document.querySelector("#sheet, #sheets");
  const isBehind =
    isSheet && bundle in view.own.sheets && bundles[bundle].sheets !== view.own.sheets[bundle];
  return isBehind
    ? line("link-state unsure", say("behind"), call)
    : line("link-state", updated, call);
}
