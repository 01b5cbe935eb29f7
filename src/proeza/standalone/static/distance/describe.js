// Puts a form that was sent into the words that were on the screen, for the list of what waits.

const LONGEST = 120;

/** @param {Element} within @param {string} selector */
const textsIn = (within, selector) =>
  [...within.querySelectorAll(selector)].map((each) => each.textContent ?? "");

/** What is typed in a form's boxes. @param {HTMLFormElement} form */
export function typedIn(form) {
  const boxes = [...form.querySelectorAll("input")].filter(({ type }) => type === "text");
  return boxes.map(({ value }) => value.trim()).filter(Boolean);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
export function describe(form, button) {
  const label = button?.getAttribute("aria-label") ?? button?.textContent ?? "";
  const card = form.closest("#cards > li");
  let words = [...new Set([textsIn(form, "h2")[0] ?? label, ...typedIn(form).slice(0, 1)])].join(
    " · ",
  );
  if (card) {
    const [deed = ""] = textsIn(card, ".deed > :last-child");
    const declared = textsIn(form, "label:has([name=declare]:checked)");
    words = [deed.replace(textsIn(card, ".proved")[0] ?? "", ""), ...declared].join(" · ");
  } else if (form.matches(".composer")) {
    words = [
      ...textsIn(form, ".choice > span:not(.visually-hidden, .avatar)"),
      ...typedIn(form),
    ].join(" · ");
    if (button?.matches("[name=roll].option")) words += ` → ${label}`;
  }
  return words.replace(/\s+/g, " ").trim().slice(0, LONGEST);
}
