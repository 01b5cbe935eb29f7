// Copying and sharing.
//   data-copy          a button that copies the text box beside it
//   data-copy-address  a button that copies the address of the page
//   data-share         a button that hands its text to the share sheet, or else copies it
//   data-done          on any of them, what to say once the text is copied

/** Whether the browser allowed it. @param {string} text @param {HTMLElement} button */
function copy(text, button) {
  const box = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "visually-hidden",
  });
  button.after(box);
  box.select();
  box.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy"); // plain HTTP has no newer way
  box.remove();
  button.focus();
  return isCopied;
}

/** @param {HTMLElement} button */
function copyBox(button) {
  const source = button.parentElement?.querySelector("textarea");
  if (!source) return;
  if (!copy(source.value, button)) {
    source.parentElement?.classList.remove("unscripted");
    return source.select();
  }
  button.dataset.label ??= button.textContent;
  button.textContent = `✓ ${button.dataset.done}`;
  setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), 1600);
}

/**
 * If the browser refuses, the text is shown, to be copied by hand.
 * @param {string} text
 * @param {HTMLElement} button
 */
function copyAndAnnounce(text, button) {
  const detail = copy(text, button) ? { text: button.dataset.done, tone: "done" } : { text };
  document.dispatchEvent(new CustomEvent("announce", { detail }));
}

/** @param {string} text @param {HTMLElement} button */
async function share(text, button) {
  if (!navigator.share) return copyAndAnnounce(text, button);
  try {
    await navigator.share({ text });
  } catch (error) {
    const isCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!isCancelled) copyAndAnnounce(text, button);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  if (button.dataset.share) share(button.dataset.share, button);
  else if ("copy" in button.dataset) copyBox(button);
  else if ("copyAddress" in button.dataset) copyAndAnnounce(document.URL, button);
});

// A file's address would show this device's folders, and open on no other.
if (document.URL.startsWith("file:")) document.querySelector("[data-copy-address]")?.remove();
