// Sharing a card, and copying the page's address.
//   data-share         a button that hands its text to the share sheet, or else copies it
//   data-copy-address  a button that copies the address of the page
//   data-done          on either, what to say once the text is copied

/** @param {string} text @param {HTMLElement} button */
function copy(text, button) {
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "visually-hidden" });
  button.after(box);
  box.select();
  box.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy"); // plain HTTP has no newer way
  box.remove();
  button.focus();
  // Where the browser refuses, the text itself is shown, to be copied by hand.
  const detail = isCopied ? { text: button.dataset.done, tone: "done" } : { text, tone: "" };
  document.dispatchEvent(new CustomEvent("announce", { detail }));
}

/** @param {string} text @param {HTMLElement} button */
async function share(text, button) {
  if (!navigator.share) return copy(text, button);
  try {
    await navigator.share({ text });
  } catch (error) {
    const isCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!isCancelled) copy(text, button);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-share], [data-copy-address]");
  if (!(button instanceof HTMLElement)) return;
  if (button.dataset.share) share(button.dataset.share, button);
  else copy(document.URL, button);
});

// A file's address would show this device's folders, and open on no other.
if (document.URL.startsWith("file:")) document.querySelector("[data-copy-address]")?.remove();
