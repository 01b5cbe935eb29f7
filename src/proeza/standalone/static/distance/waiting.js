// What a player's page says under its title: how fresh it is, what waits, and what went wrong.

import { button, line, nudge, say, showLines, TONES, when } from "./status.js";

/** What is settled sooner than this is never shown as waiting, in milliseconds. */
const GRACE = 800;
/** More would leave no room for the table. */
const MOST_SHOWN = 2;
let isUnfolded = false;
/** @type {number | undefined} */
let timer;

/**
 * @param {import("./player.js").Player} player
 * @param {string | undefined} bundle The one that the page on the screen is from.
 * @param {(action: import("./storage.js").Action) => void} edit
 */
export function showWaiting(player, bundle, edit) {
  const again = () => showWaiting(player, bundle, edit);
  const { outbox, warnings } = player.storage.kept;
  const rolls = [...player.othersRolls()];
  const isOverdue = (/** @type {number} */ time) => Date.now() - time >= GRACE;
  const own = outbox.filter(({ time }) => isOverdue(time));
  const others = rolls.filter(({ came }) => isOverdue(came));
  clearTimeout(timer);
  if (own.length + others.length < outbox.length + rolls.length) timer = setTimeout(again, GRACE);

  /** @param {import("./storage.js").Warning} warning */
  function warningLine({ text, action }) {
    const dismiss = () => {
      player.storage.change((kept) => {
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

  const waiting = [
    ...own.map(({ words }) => line("notice own-waiting", say("waiting", { words }))),
    ...others.map(({ isRefused, who, words }) =>
      line(
        "notice others-waiting",
        say(isRefused ? "othersRefused" : "othersWaiting", { who, words }),
      ),
    ),
  ];
  const fold = button(
    say(isUnfolded ? "fewer" : "more", { n: String(waiting.length - MOST_SHOWN) }),
    () => {
      isUnfolded = !isUnfolded;
      again();
    },
  );
  showLines([
    freshness(player, bundle, own.length > 0),
    ...warnings.map(warningLine),
    ...(isUnfolded ? waiting : waiting.slice(0, MOST_SHOWN)),
    ...(waiting.length > MOST_SHOWN ? [fold] : []),
  ]);
  // A second tap would only be refused.
  for (const form of document.querySelectorAll("form.seat, form#claim")) {
    form.toggleAttribute(
      "inert",
      outbox.some((action) => action.form === form.getAttribute("id")),
    );
  }
}

/** @param {import("./player.js").Player} player @param {string | undefined} bundle @param {boolean} isWaiting */
function freshness({ view, relays: { state }, seemsAway }, bundle, isWaiting) {
  const { own, shared, bundles } = view;
  if (!(own && shared)) return line("link-state unsure", say("connecting"));
  const time = when(shared.time);
  const call = nudge(say("openTable", { name: shared.name }));
  const updated = say("updated", { time });
  if (state !== "up") return line(`link-state ${TONES[state]}`, `${say(state)} ${updated}`, call);
  if (own.is_full && isWaiting) return line("link-state cut", say("full"), call);
  if (isWaiting || seemsAway) return line("link-state unsure", say("lastSeen", { time }), call);
  const showsSheets =
    bundle && bundle in own.sheets && document.querySelector("#sheet, #sheets, #joining");
  const isBehind = showsSheets && bundles[bundle].sheets !== own.sheets[bundle];
  return isBehind
    ? line("link-state unsure", say("behind"), call)
    : line("link-state", updated, call);
}
