// Taps on a composer that come faster than its replies, and where the focus goes after each.
// A button with `data-repeats`, on any form, counts each of several quick taps.
// `forms.js` sends the form, and says with a `sent` event how that ended.

/** The ids of the buttons that were tapped while an earlier tap was on its way. @type {string[]} */
let ahead = [];
const NONE = { id: "", form: "", composer: "", byKeyboard: false };
/** The last button that was let through, and whether the keyboard pressed it. */
let last = NONE;

/** @param {Event} event */
function composerButton({ target }) {
  const button =
    target instanceof Element &&
    target.closest(".composer button:not([type=button]), [data-repeats]");
  return button instanceof HTMLButtonElement ? button : null;
}

document.addEventListener(
  "click",
  (event) => {
    const button = composerButton(event);
    if (!button?.form) return;
    const repeats = "repeats" in button.dataset;
    const isAgain = button.id === (ahead.at(-1) ?? last.id);
    if (event.detail > 1 && !(repeats && isAgain)) {
      // The second half of a double tap may land on whatever the first has brought to that spot.
      event.preventDefault();
    } else if (button.form.hasAttribute("aria-busy")) {
      event.preventDefault();
      if (repeats || !isAgain) ahead.push(button.id);
    } else {
      last = {
        id: button.id,
        form: button.form.getAttribute("id") ?? "",
        composer: button.closest(".composer")?.id ?? "",
        byKeyboard: event.isTrusted && event.detail === 0,
      };
    }
  },
  true,
);

/** A box that is the only thing to answer with gets the focus. So does the next option, for a keyboard. */
function moveFocus() {
  const composer = document.getElementById(last.composer);
  const question = composer?.querySelector(".question");
  const onlyBox = question?.querySelector(".typed:not(.short) input");
  const takesDice = question?.querySelector(".tray");
  const wasLost = !composer?.contains(document.activeElement) && !composer?.dataset.answers;
  const next =
    (!takesDice && onlyBox) ||
    (last.byKeyboard &&
      wasLost &&
      (question ?? composer)?.querySelector(
        ".option:not(.extras *), .typed input, .keys button, .bar .primary",
      ));
  if (next instanceof HTMLElement) next.focus();
}

document.addEventListener("sent", (event) => {
  const { form, worked } = /** @type {CustomEvent} */ (event).detail;
  if (form.getAttribute("id") !== last.form) return;
  // A tap that was meant for another screen than the one that came must not count.
  const next =
    worked && !form.hasAttribute("data-warns") && document.getElementById(ahead.shift() ?? "");
  if (next) return next.click();
  ahead = [];
  moveFocus();
  last = { ...NONE, id: last.id };
});
