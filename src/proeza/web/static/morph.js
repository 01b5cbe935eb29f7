// Brings a part of the page up to date in place, so that focus, open folds and typing survive.
"use strict";

// What the visitor or a script sets, of which the server knows nothing.
const OWN_ATTRIBUTES = new Set(["open", "aria-busy"]);

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const unmatched = [...old.childNodes].filter((node) => !node.classList?.contains("refusal"));
  const pairs = [...fresh.childNodes].map((node) => {
    const index = unmatched.findIndex((other) => identity(other) === identity(node));
    return [index < 0 ? null : unmatched.splice(index, 1)[0], node];
  });
  for (const node of unmatched) node.remove();
  // An element that is moved loses the focus, so those already in order stay where they are.
  let last = null;
  for (const [kept, node] of pairs) {
    if (kept) morph(kept, node);
    const inOrder = kept && (!last || last.compareDocumentPosition(kept) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inOrder) old.insertBefore(kept ?? node, last ? last.nextSibling : old.firstChild);
    last = kept ?? node;
  }
}

function identity(node) {
  const attribute = (name) => node.getAttribute?.(name) ?? "";
  const choice = ["radio", "checkbox"].includes(attribute("type")) ? attribute("value") : "";
  return [node.nodeName, attribute("id"), attribute("name"), attribute("type"), choice].join(" ");
}
