// Keeps in view what matters at the table: whose turn it is, a call for the viewer, and the result
// of their own roll. It also rolls a player's throw as soon as its call is made.

/** The ids of the forms that have been sent for the player. */
const rolled = new Set();
let turn = "";
/** The place of the latest card. @type {string | null | undefined} */
let newest;
let wasWaitedFor = false;
/** Whether the viewer has scrolled back by hand, and not yet returned. */
let isReading = false;

const cards = document.getElementById("cards");
for (const type of ["wheel", "touchmove", "keydown"]) {
  cards?.addEventListener(
    type,
    () => {
      isReading = true;
    },
    { passive: true },
  );
}

function followTurn() {
  const tile = document.querySelector(".tile[aria-current]");
  if (tile?.parentElement && tile.id !== turn) {
    const [own, row] = [tile.getBoundingClientRect(), tile.parentElement.getBoundingClientRect()];
    tile.parentElement.scrollLeft += own.left - row.left - row.width / 8;
  }
  turn = tile?.id ?? "";
}

/** Nothing moves under a viewer who is reading, unless the first call for them has just come. */
function showNews() {
  isReading &&= Boolean(cards && cards.scrollTop < -8);
  const waiting = [...document.querySelectorAll("#cards > .yours")];
  const latest = document.querySelector("#cards > .play:not(.yours)")?.getAttribute("data-place");
  if (waiting[0] && !wasWaitedFor) waiting[0].scrollIntoView({ block: "nearest" });
  else if (cards && latest !== newest && !isReading && !cards.querySelector(".details[open]"))
    cards.scrollTop = 0;
  [wasWaitedFor, newest] = [waiting.length > 0, latest];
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
  rollOwnThrow();
  // Scrolling now would lay the page out once more than drawing it does.
  requestAnimationFrame(() => {
    followTurn();
    showNews();
  });
}

document.addEventListener("redrawn", follow);
follow();

// After a card's own button, the viewer wants to see that card, and the next that waits for them.
document.addEventListener("recorded", (event) => {
  const { card, isProved } = /** @type {CustomEvent} */ (event).detail;
  const element = document.getElementById(card);
  element?.toggleAttribute("data-proved", isProved || element.hasAttribute("data-proved"));
  if (document.activeElement === document.body) element?.focus({ preventScroll: true });
  requestAnimationFrame(() => {
    [...document.querySelectorAll("#cards > .yours")].at(-1)?.scrollIntoView({ block: "nearest" });
    element?.scrollIntoView({ block: "nearest" });
  });
});

// The cards hang from the bottom, so details that open would push their own start out of sight.
document.addEventListener("loaded", ({ target }) => {
  if (target instanceof Element && target.matches("#cards *"))
    target.closest("li")?.scrollIntoView({ block: "start" });
});

// Once a card is answered, another may slide under the second half of a double tap.
cards?.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("form button"))
    event.preventDefault();
});
