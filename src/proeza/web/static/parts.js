// The one way in which a reply changes the page. Its parts are morphed by Idiomorph into those of the
// same id, so that focus, open folds and typing survive.
"use strict";

// What the visitor or a script sets, of which the server knows nothing.
const OWN_ATTRIBUTES = new Set(["open", "aria-busy", "data-proved"]);
// The folds that the visitor has opened or closed, which stay as they left them.
const tappedFolds = new WeakSet();
document.addEventListener("click", ({ target }) => target.closest("summary") && tappedFolds.add(target.closest("details")));

function controlKey(node) {
  if (!node.matches("input, select, textarea")) return "";
  return [node.name, node.type, ["radio", "checkbox"].includes(node.type) ? node.value : ""].join(" ");
}

// What was typed or ticked stays, unless the server now gives the control something else.
function morphControl(old, fresh) {
  const isOther = controlKey(old) !== controlKey(fresh);
  const isTicked = isOther || old.defaultChecked !== fresh.defaultChecked ? fresh.defaultChecked : old.checked;
  const isKept = !isOther && old.type !== "hidden" && [old.defaultValue, old.value.trim()].includes(fresh.defaultValue);
  const value = isKept ? old.value : fresh.value;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.defaultValue !== fresh.defaultValue) old.defaultValue = fresh.defaultValue;
  if (old.value !== value) old.value = value;
  if (old.checked !== isTicked) old.checked = isTicked;
}

const MORPHING = {
  restoreFocus: true,
  callbacks: {
    beforeNodeMorphed(old, fresh) {
      if (old.matches?.("input, textarea")) return morphControl(old, fresh) ?? false;
      // An open fold keeps what it shows until its new content has come.
      if (!fresh.dataset?.load || !old.closest("details[open]")) return true;
      load(fresh);
      return false;
    },
    beforeAttributeUpdated: (name, node, change) => !(name === "open" && tappedFolds.has(node)) && !(change === "remove" && OWN_ATTRIBUTES.has(name)),
  },
};

function morph(old, fresh) {
  const refusals = [...old.querySelectorAll(".refusal")].map((node) => [node, node.parentNode, node.nextElementSibling]);
  for (const [node] of refusals) node.remove();
  Idiomorph.morph(old, document.importNode(fresh, true), MORPHING);
  for (const [node, parent, next] of refusals) parent.insertBefore(node, next?.parentNode === parent ? next : null);
}

const isWholePage = (page) => page.getElementById("main") !== null;

// The parts of a whole page are marked `data-live`. Any other reply holds nothing but parts.
function absorb(page) {
  localTimes(page);
  for (const fresh of page.querySelectorAll(isWholePage(page) ? "[data-live]" : "body > [id]")) {
    const old = document.getElementById(fresh.id);
    // `data-at` counts the log's entries, so that a late reply does not undo a newer one.
    if (!old || Number(fresh.dataset.at) < Number(old.dataset.at)) continue;
    if (fresh.hasAttribute("data-partial")) mergeCards(old, fresh);
    else morph(old, fresh);
  }
  document.dispatchEvent(new Event("redrawn"));
}

// With no server, the host page brings news from afar: parts of the page, or word that it has changed.
document.addEventListener("parts", ({ detail }) => keepingTyping(null, () => absorb(detail)));
document.addEventListener("outdated", async function redraw() {
  if ((await refreshQuietly().catch(() => true)) === false) setTimeout(redraw, REST);
});

// A reply marked `data-partial` holds only the cards that have changed.
function mergeCards(list, news) {
  const place = (card) => Number(card.dataset.place);
  list.dataset.at = news.dataset.at;
  for (const fresh of [...news.children]) {
    const old = document.getElementById(fresh.id);
    const hasMoved = !old || place(old) !== place(fresh);
    if (old) morph(old, fresh);
    const card = old ?? fresh;
    const next = [...list.children].find((other) => other !== card && place(other) < place(card)) ?? null;
    if (hasMoved && !(old && old.nextElementSibling === next)) list.insertBefore(card, next);
  }
}

// A part with `data-load` comes empty, and is fetched when its fold is opened.
function load(part) {
  return request(part.dataset.load).then((reply) => keepingTyping(null, () => showOrAnnounce(reply)), reportNoReply);
}

document.addEventListener("toggle", async ({ target }) => {
  const part = target.open && target.querySelector("[data-load]");
  if (!part) return;
  await load(part);
  target.dispatchEvent(new Event("loaded", { bubbles: true }));
}, true);
for (const part of document.querySelectorAll("[data-load-now]")) request(part.dataset.loadNow).then((reply) => showOrAnnounce(reply), reportNoReply);

function localTimes(root) {
  const style = { dateStyle: "short", timeStyle: "short" };
  for (const time of root.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}

localTimes(document);
