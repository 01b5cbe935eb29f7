// The lines under a page's title that say how fresh it is, in the page's language.

/** @type {Record<string, Record<string, string>>} */
const words = JSON.parse(document.getElementById("build")?.textContent ?? "").distance;

/** @param {string} name @param {Record<string, string>} values */
export function say(name, values = {}) {
  const text = (words[document.documentElement.lang.slice(0, 2)] ?? words.en)[name];
  return text.replace(/\{(\w+)\}/g, (_whole, key) => values[key]);
}

/** The hour, with the date unless it is today's. @param {string | number} time */
export function when(time) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? undefined : "short";
  return date.toLocaleString(document.documentElement.lang, { dateStyle: day, timeStyle: "short" });
}

/** @param {string} className @param {string} text @param {HTMLElement[]} buttons */
export function line(className, text, ...buttons) {
  const paragraph = Object.assign(document.createElement("p"), { className });
  paragraph.append(
    Object.assign(document.createElement("span"), { textContent: text }),
    ...buttons,
  );
  return paragraph;
}

/** @param {string} textContent @param {(() => void) | null} onclick */
export const button = (textContent, onclick = null) =>
  Object.assign(document.createElement("button"), { type: "button", textContent, onclick });

/** The page's own script hands this text to the share sheet. @param {string} text */
export function nudge(text) {
  const made = button(say("nudge"));
  Object.assign(made.dataset, { share: text, done: say("copied") });
  return made;
}

/** @param {HTMLElement[]} lines */
export function showLines(lines) {
  const place = document.getElementById("freshness");
  // A button that is replaced under a finger would miss its tap.
  if (place?.innerHTML !== lines.map((each) => each.outerHTML).join(""))
    place?.replaceChildren(...lines);
}

/** For each state of the relays but `up`, the tone of the line. */
export const TONES = { connecting: "unsure", slow: "unsure", refusing: "cut", down: "cut" };
