// Keeps what the visitor has typed through a redrawing, a reload, Back, and a move to another page.
"use strict";

const isTickable = (control) => ["radio", "checkbox"].includes(control.type);
const isEditable = (control) => control.matches("input:not([type=hidden], [type=file]), textarea, select");
const valueOf = (control) => (isTickable(control) ? control.checked : control.value);

function setValue(control, value) {
  if (valueOf(control) !== value) control[isTickable(control) ? "checked" : "value"] = value;
}

function servedValue(control) {
  if (!control.options) return isTickable(control) ? control.defaultChecked : control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

// Every form's controls but one's, by keys that outlast a redrawing.
function controlsBeside(except) {
  const controls = new Map();
  for (const form of [...document.forms].filter((each) => each !== except)) {
    for (const control of [...form.elements].filter(isEditable)) {
      let key = `${form.getAttribute("id")} ${controlKey(control)}`;
      while (controls.has(key)) key += "+";
      controls.set(key, control);
    }
  }
  return controls;
}

// A hidden `was.NAME` holds what a control showed, so that the server can tell what was changed.
const twinOf = ({ form, name }) => form.elements[`was.${name.replace(/^set\./, "")}`];

// After `redraw`, a control that the visitor changed is as they left it, and any other is as served.
function keepingTyping(except, redraw) {
  const changed = [...controlsBeside(except)].filter(([, control]) => valueOf(control) !== servedValue(control));
  const typed = changed.map(([key, control]) => [key, valueOf(control), twinOf(control)?.value]);
  const kept = new Set(changed.map(([key]) => key));
  const { activeElement: focused } = document;
  const selection = [focused?.selectionStart, focused?.selectionEnd];
  redraw();
  const controls = controlsBeside(except);
  for (const [key, control] of controls) if (!kept.has(key)) setValue(control, servedValue(control));
  retype(controls, typed);
  if (selection[0] != null && typed.some(([key]) => controls.get(key) === focused)) focused.setSelectionRange(...selection);
}

function retype(controls, typed) {
  for (const [key, value, was] of typed.filter(([key]) => controls.has(key))) {
    const control = controls.get(key);
    setValue(control, value);
    if (was !== undefined && twinOf(control)) twinOf(control).value = was;
  }
}

// A long form marked `data-remember` keeps its changes in the page's place in the history until it
// has worked. A phone reloads a tab that was left to look something up.
function rememberTyping({ target: { form } }) {
  if (!form?.matches("[data-remember]")) return;
  const changed = [...controlsBeside()].filter(([, control]) => control.form === form && valueOf(control) !== servedValue(control));
  const state = { viewer: viewer(), typed: changed.map(([key, control]) => [key, valueOf(control), twinOf(control)?.value]) };
  setState(state);
  if (form.matches("[data-lasting]")) handOver(lastingKey("typed"), state);
}

function recallTyping() {
  const state = history.state?.typed ? history.state : lasting("typed");
  if (state && state.viewer === viewer()) retype(controlsBeside(), state.typed);
}

function setState(state) {
  try {
    history.replaceState(state, "");
  } catch {
    // Safari limits how often this may be done.
  }
}

document.addEventListener("input", rememberTyping);

// A campaign's terms may be secret, so the form that its page is drawn from is kept in the page's
// place in the history, and not in the address.
const pageForm = () => document.querySelector("[data-live] form[data-preview]");
const viewer = () => document.getElementById("entries")?.dataset.viewer;

function draftOf(form) {
  const fields = [...new FormData(form)].filter(([name, value]) => typeof value === "string" && !name.startsWith("_"));
  return { viewer: viewer(), fields };
}

function saveDraft(draft = draftOf(pageForm())) {
  document.dispatchEvent(new CustomEvent("draft", { detail: draft }));
  if (JSON.stringify(history.state?.draft) === JSON.stringify(draft)) return;
  setState({ draft });
  if (pageForm().matches("[data-lasting]")) handOver(lastingKey("draft"), draft);
}

// Leaves something for the next page of this tab, and gives what the last one left.
function handOver(name, value = null) {
  try {
    const left = JSON.parse(sessionStorage.getItem(name));
    sessionStorage.setItem(name, JSON.stringify(value));
    return left;
  } catch {
    return null; // storage is refused
  }
}

const lastingKey = (kind) => `${kind} ${location.pathname}`;

// What this page held when the tab last left it. An address that says what to show outranks that.
function lasting(kind) {
  if (location.search || !document.querySelector("[data-lasting]")) return null;
  const kept = handOver(lastingKey(kind));
  handOver(lastingKey(kind), kept);
  return kept;
}

// The fields that this page was left with or was sent, unless someone else has the browser now.
function takeDraft() {
  const draft = handOver("draft") ?? history.state?.draft ?? lasting("draft");
  if (!pageForm() || !draft || draft.viewer !== viewer()) return null;
  saveDraft(draft);
  return draft.fields;
}
