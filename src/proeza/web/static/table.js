// Table mode: faces that are tapped ahead of a slow reply, and choices that the server has made.
"use strict";

// The pixels at each end of a row of chips in which it fades out.
const FADE = 8;

function runTable(form) {
  const entered = () => form.elements.faces.value.split(",").filter(Boolean).length;
  // Differs once the pad is for another turn, another throw or another kind of die.
  const pad = () => [form.elements.turn.value, form.elements.chosen.value, document.getElementById("keys")?.dataset.sides].join();
  // The faces tapped while an earlier tap was on its way, each with its place in the throw.
  let ahead = [];
  let turn = form.elements.turn.value;
  // The last tap that was sent, and how many faces were in before it.
  let sent = {};
  let followsOutcome = false;

  form.addEventListener("submit", ({ submitter }) => {
    if (!form.hasAttribute("aria-busy")) sent = { name: submitter?.name, value: submitter?.value, entered: entered() };
  });

  // A new choice starts another throw, whose first face is no double tap.
  form.addEventListener("input", () => (sent = {}));

  form.addEventListener("click", (event) => {
    const key = event.target.closest("button[name=face]");
    if (!key || !form.hasAttribute("aria-busy")) return;
    event.preventDefault();
    if (sent.value === "roll") return;
    const first = sent.name === "face" ? sent.entered + 1 : entered();
    ahead.push({ face: key.value, pad: pad(), place: first + ahead.length });
  });

  // A face is sent only if the same throw asks for it next. After its last die, it was a double tap.
  function sendNext() {
    if (form.hasAttribute("aria-busy")) return;
    const next = ahead.shift();
    const fits = next?.place === entered() && next?.pad === pad();
    if (fits) form.querySelector(`button[name=face][value="${next.face}"]`).click();
    else ahead = [];
  }

  function showChosen() {
    for (const input of form.querySelectorAll("#choices .chips :checked")) {
      const row = input.closest(".chips");
      const [chip, box] = [input, row].map((each) => each.getBoundingClientRect());
      if (chip.left < box.left + FADE || chip.right > box.right - FADE) row.scrollLeft += (chip.left + chip.right - box.left - box.right) / 2;
    }
  }

  // When the turn passes, what the server has chosen replaces what was tapped.
  function followTurn() {
    if (turn === form.elements.turn.value) return;
    turn = form.elements.turn.value;
    followsOutcome = false;
    form.reset();
    showChosen();
    for (const id of ["choices", "scene"]) document.getElementById(id).scrollIntoView({ block: "nearest" });
  }

  // What a tap on the ruling brings, such as the button for one who has fallen, may be under the pad.
  document.addEventListener("submit", ({ target }) => (followsOutcome = target.closest("#outcome") !== null));
  function showOutcome() {
    if (followsOutcome && turn === form.elements.turn.value) document.getElementById("outcome").scrollIntoView({ block: "nearest" });
    followsOutcome = false;
  }

  new MutationObserver(showOutcome).observe(document.getElementById("outcome"), { subtree: true, childList: true });
  new MutationObserver(sendNext).observe(form, { attributeFilter: ["aria-busy"] });
  new MutationObserver(followTurn).observe(form, { subtree: true, attributeFilter: ["value"] });
  showChosen();
  if (form.elements.shown.value) document.getElementById("outcome").scrollIntoView({ block: "nearest" });
}

// The pad is as tall as its die has faces, and what is scrolled into view must clear it.
new ResizeObserver(([{ target: pad }]) => document.documentElement.style.setProperty("--pad-height", `${pad.offsetHeight}px`))
  .observe(document.getElementById("pad"));

runTable(document.getElementById("table"));

// A panel covers the table, so it closes once its form has worked. Moving someone takes several taps,
// and copies are made in order to be chosen.
new MutationObserver((changes) => {
  for (const { target: form } of changes) {
    if (form.hasAttribute("aria-busy") || form.querySelector(".refusal") || /^(move|copy)-/.test(form.id)) continue;
    form.closest(":popover-open")?.hidePopover();
  }
}).observe(document.getElementById("screen"), { subtree: true, attributeFilter: ["aria-busy"] });
