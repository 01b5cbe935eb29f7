// The narrator's HTML is a stranger's, on an origin that may hold this player's own campaigns.
// All of it comes through here. The page's policy, which runs no inline script, stands behind that.

import DOMPurify from "dompurify";

/** @type {{texts: Record<string, string>, images: Record<string, string>}} */
const assets = JSON.parse(document.getElementById("assets")?.textContent ?? "");

// A control may be named `action` or `name`. Only an image's or a form's name could hide `document`'s own.
const OPTIONS = {
  ADD_ATTR: ["form"],
  FORBID_TAGS: ["style"],
  FORBID_ATTR: ["style"],
  SANITIZE_DOM: false,
};

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (["IMG", "FORM"].includes(node.nodeName)) node.removeAttribute("name");
  if (node.nodeName !== "IMG") return;
  const name = /^\/static\/([^?]+)/.exec(node.getAttribute("src") ?? "")?.[1] ?? "";
  node.setAttribute("src", Object.hasOwn(assets.images, name) ? assets.images[name] : "");
});

/** A part of a page, as the body of a document. @param {string} html */
export function cleanPart(html) {
  const page = document.implementation.createHTMLDocument();
  page.body.append(DOMPurify.sanitize(html, { ...OPTIONS, RETURN_DOM_FRAGMENT: true }) ?? "");
  return page;
}

/** A whole page, with this site's styles and scripts in place of any that it named. @param {string} html */
export function cleanPage(html) {
  const clean = DOMPurify.sanitize(html, { ...OPTIONS, WHOLE_DOCUMENT: true });
  const page = new DOMParser().parseFromString(clean, "text/html");
  for (const name of Object.keys(assets.texts)) {
    const [address, isStyle] = [`/static/${name}`, name.endsWith(".css")];
    const tag = page.head.appendChild(page.createElement(isStyle ? "link" : "script"));
    tag.setAttribute(isStyle ? "href" : "src", address);
    if (isStyle) tag.setAttribute("rel", "stylesheet");
    if (name.startsWith("modules/")) tag.setAttribute("type", "module");
  }
  return page;
}
