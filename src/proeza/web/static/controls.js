// Steppers, chips and the dice tray. Pages work without them, and nothing here needs HTTPS.
"use strict";

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element);
  });
}

function enter(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

on("click", "[data-step]", (button) => {
  const input = button.parentElement.querySelector("input");
  const number = Number(input.value.replace("−", "-") || input.placeholder);
  if (Number.isInteger(number)) enter(input, number + Number(button.dataset.step));
});

// A roll's sum ends at its comparison or its label: a # after any repeats, or a word after a number.
// A comparison that has no number yet is where the next one goes.
const SUM = /^(?:\d+#)?(?:r[or] *[<>]=|>>|<<|[<>=]+$|(?:df|[\d%!)])(?=\s*[-+−–*×/÷)]|\S|$)|(?!df\b)[^\d%!)#<>=≥≤])*(?:df|[\d%!)])?/i;

// Changes the sum in the button's box, and leaves what follows it.
function changeSum(button, change) {
  const input = document.getElementById(button.dataset.to);
  const text = input.value.trim();
  const sum = text.match(SUM)[0].trimEnd();
  enter(input, change(sum) + text.slice(sum.length));
}

const plus = (sum, more) => `${sum}${/^$|[-+*/(#<>=]$/.test(sum) ? "" : "+"}${more}`;

on("click", "[data-add-die]", (button) =>
  changeSum(button, (sum) => {
    const die = `d${button.dataset.addDie}`;
    // The last dice grow by one if they are of this kind, whatever they keep or count.
    const last = sum.match(new RegExp(`^(|\\d+#|.*\\+\\s*)(\\d*)(${die}(?:[a-z!<>][\\w!<>=]*)?)$`));
    return last ? `${last[1]}${Number(last[2] || 1) + 1}${last[3]}` : plus(sum, `1${die}`);
  }),
);

on("click", "[data-add-value]", (button) => changeSum(button, (sum) => plus(sum, button.dataset.addValue)));

// A chip and the box beside it are two ways to give one value.
on("input", ".chips input", (input) => {
  for (const other of input.closest(".chips").querySelectorAll("input")) {
    if (other === input || other.name !== input.name || other.type === input.type) continue;
    if (other.type === "radio") other.checked = false;
    else other.value = "";
  }
});

// There is always an empty row to fill.
on("input", ".rows .row:last-child", (row) => {
  const next = row.cloneNode(true);
  for (const input of next.querySelectorAll("input")) input.value = "";
  row.after(next);
});

// The address changes as the form does, and the switch keeps it.
on("click", "[data-language]", (link) => {
  const address = new URL(location.href);
  address.searchParams.set("lang", link.dataset.language);
  link.setAttribute("href", address.pathname + address.search);
});

alerts.addEventListener("click", () => alerts.replaceChildren());

// A fold never hides a value that is in force.
document.addEventListener("click", (event) => {
  const fold = event.target.closest("summary")?.parentElement;
  const isSet = (input) => (input.type === "text" ? input.value.trim() : input.checked && input.value && !input.matches("[data-usual]"));
  if (fold?.open && fold.closest("#throw, #question") && [...fold.querySelectorAll("input")].some(isSet)) event.preventDefault();
});

for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const [own, row] = [tab, tab.parentElement].map((each) => each.getBoundingClientRect());
  tab.parentElement.scrollLeft += own.x + own.width / 2 - (row.x + row.width / 2);
}
