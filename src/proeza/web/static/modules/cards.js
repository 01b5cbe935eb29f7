// Keeps in view what matters at the table: whose turn it is, a call for the viewer, and the result
// of their own roll. It also rolls a player's throw as soon as its call is made.

/** The cards and the forms that have been dealt with, by their ids. */
const shownCalls = new Set();
const rolled = new Set();
let turn = "";

function followTurn() {
  const tile = document.querySelector(".tile[aria-current]");
  if (tile?.parentElement && tile.id !== turn) {
    const [own, row] = [tile.getBoundingClientRect(), tile.parentElement.getBoundingClientRect()];
    tile.parentElement.scrollLeft += own.left - row.left - row.width / 8;
  }
  turn = tile?.id ?? "";
}

function showNewCall() {
  const waiting = [...document.querySelectorAll("#cards > .yours")];
  waiting.findLast((card) => !shownCalls.has(card.id))?.scrollIntoView({ block: "nearest" });
  shownCalls.clear();
  for (const card of waiting) shownCalls.add(card.id);
  const title = document.title.replace(/^(● )?/, waiting.length ? "● " : "");
  if (title !== document.title) document.title = title;
}

function rollOwnThrow() {
  const form = document.getElementById(document.getElementById("composer")?.dataset.answers ?? "");
  if (!(form instanceof HTMLFormElement) || rolled.has(form.id)) return;
  rolled.add(form.id);
  form.requestSubmit();
}

function follow() {
  followTurn();
  showNewCall();
  rollOwnThrow();
}

document.addEventListener("redrawn", follow);
follow();

// After a card's own button, the viewer wants to see that card, and the next that waits for them.
document.addEventListener("recorded", (event) => {
  const { card, isProved } = /** @type {CustomEvent} */ (event).detail;
  const element = document.getElementById(card);
  element?.toggleAttribute("data-proved", isProved || element.hasAttribute("data-proved"));
  if (document.activeElement === document.body) element?.focus({ preventScroll: true });
  [...document.querySelectorAll("#cards > .yours")].at(-1)?.scrollIntoView({ block: "nearest" });
  element?.scrollIntoView({ block: "nearest" });
});

// The cards hang from the bottom, so details that open would push their own start out of sight.
document.addEventListener("loaded", ({ target }) => {
  if (target instanceof Element && target.matches("#cards *"))
    target.closest("li")?.scrollIntoView({ block: "start" });
});
