// Forms that are sent in place. All of them also work without this script.
//   data-act      is sent in place when submitted
//   data-preview  is also sent, with `do=preview`, whenever it changes
//   data-keep     keeps what was typed after it has worked
//   data-remember keeps what was typed through a reload or Back, until it has worked
//   data-lasting  keeps it through a visit to another page too
//   data-done     is announced when it has worked
//   data-confirm  on the form or its button, is a question to agree to before it is sent
"use strict";

// A form rests this long after it has worked, so that a double tap is one tap.
const REST = 500;
// Each form's key, kept until it has worked, so that sending again after a lost reply is a repeat.
// It is kept for the tab, since a reload is what most people try next.
const attempts = new Map(handOver("attempts"));
const attemptKey = (form) => `${location.pathname} ${form.getAttribute("id")}`;
const keepAttempts = () => handOver("attempts", [...attempts].slice(-50));
keepAttempts();
// The button that sent each form which was refused, and has not been changed since.
const refused = new WeakMap();
let latestPreview = 0;
let previewTimer;
// Whether the page shows the answer to a form, which asking for the page again would wipe out.
let showsAnswer = false;

const random = () => toHex(crypto.getRandomValues(new Uint8Array(16)));

function sendForm(form, values) {
  const action = form.getAttribute("action").split("#")[0];
  if (form.getAttribute("method") !== "post") return request(`${action}?${new URLSearchParams(values)}`);
  return request(action, form.getAttribute("enctype") === "multipart/form-data" ? values : new URLSearchParams(values));
}

function showReply({ page, headers }) {
  absorb(page);
  for (const notice of page.querySelectorAll("body > [data-notice]")) announce(notice.textContent);
  if (headers.has("Proeza-Address")) {
    handOver(lastingKey("draft")); // what the form holds goes on under the new address
    history.replaceState(null, "", headers.get("Proeza-Address"));
  }
  for (const slot of page.querySelectorAll(".field-error[id]")) markField(document.getElementById(slot.id));
}

function markField(slot) {
  if (!slot) return;
  const wrong = slot.textContent !== "";
  for (const input of slot.parentElement.querySelectorAll("[aria-describedby]")) input.setAttribute("aria-invalid", wrong);
  if (wrong) slot.closest("details")?.setAttribute("open", "");
}

function showOrAnnounce(reply) {
  if (reply.ok) return showReply(reply);
  alerts.replaceChildren();
  announce(reply.page.body.textContent.trim(), "error");
}

function sendPreview(form, fields = new FormData(form)) {
  fields.set("do", "preview");
  return sendForm(form, fields);
}

async function preview(form, fields) {
  const turn = ++latestPreview;
  const reply = await sendPreview(form, fields);
  if (turn !== latestPreview) return;
  for (const notice of alerts.querySelectorAll(".notice-error:not(.lasting)")) notice.remove();
  keepingTyping(form, () => showOrAnnounce(reply));
  if (form === pageForm()) saveDraft();
}

// Draws the page again after this form has worked. A page that is drawn from what its own form
// holds is asked for with that form.
async function refresh(sent) {
  if (pageForm()) return preview(pageForm());
  const reply = await request(currentAddress());
  keepingTyping(sent, () => showOrAnnounce(reply));
  showsAnswer = false;
}

// The same, for a change that someone else made. It gives way to whatever the visitor is doing,
// and says whether there is nothing more to try.
async function refreshQuietly() {
  if (showsAnswer) return true;
  if (document.querySelector("form[aria-busy]")) return false;
  const [turn, form] = [latestPreview, pageForm()];
  const reply = await (form ? sendPreview(form) : request(currentAddress()));
  if (turn !== latestPreview) return false;
  if (reply.ok) keepingTyping(form, () => absorb(reply.page));
  return reply.status < 429;
}

async function restoreDraft() {
  const [form, fields] = [pageForm(), takeDraft()];
  if (!fields) return;
  form.inert = true;
  form.setAttribute("aria-busy", "true");
  const values = new FormData();
  for (const [name, value] of fields) values.append(name, value);
  await preview(form, values).catch(reportNoReply);
  form.inert = false;
  form.removeAttribute("aria-busy");
}

function clearRefusals(form) {
  for (const refusal of form.querySelectorAll(".refusal")) refusal.remove();
  for (const input of form.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
}

// Puts the reason beside the field at fault, or else at the end of the form.
function showRefusal(form, reason) {
  if (!form.isConnected) return announce(reason.firstChild.textContent, "error");
  const { field } = reason.dataset;
  const input = [...form.elements].find((each) => field && field !== "confirm" && each.type !== "hidden" && [field, `set.${field}`].includes(each.name));
  const refusal = element("p", "refusal field-error", "");
  refusal.append(...reason.childNodes);
  refusal.setAttribute("role", "alert");
  const bar = form.querySelector(".action-bar");
  const place = input?.closest(".field");
  if (place) place.append(refusal);
  else if (bar) bar.before(refusal);
  else form.append(refusal);
  refusal.closest("details")?.setAttribute("open", "");
  input?.setAttribute("aria-invalid", "true");
  input?.focus({ preventScroll: true });
  refusal.scrollIntoView({ block: "nearest" });
}

function renew(form) {
  if (!form.matches("[data-keep]")) form.reset();
}

// Sends the form. It gives true if that made something, false if it was refused, and else null.
async function act(form, submitter) {
  const values = new FormData(form);
  if (submitter?.name) values.append(submitter.name, submitter.value);
  const seen = { ...form.dataset };
  const card = form.closest("#cards > li")?.id;
  // The host must never know a nonce before it commits to a secret.
  const attempt = attemptKey(form);
  if (!attempts.has(attempt) || attempts.get(attempt).commitment !== seen.commitment) {
    attempts.set(attempt, { key: random(), nonce: random(), commitment: seen.commitment });
  }
  keepAttempts();
  const { key, nonce } = attempts.get(attempt);
  const declaredFace = [...form.querySelectorAll(".declared-face input")].some((box) => box.offsetParent && box.value.trim());
  const proved = seen.commitment && !declaredFace && !values.get("dice")?.trim();
  values.set("_key", key);
  if (proved) values.set("nonce", nonce);
  if (proved) values.set("commitment", seen.commitment);
  const replied = sendForm(form, values);
  if (form === pageForm()) saveDraft();
  const reply = await replied;
  if (reply.ok) attempts.delete(attempt);
  keepAttempts();
  if (reply.page) return showPage(form, reply);
  const { go, notices = [], entry, answers } = reply.data;
  if (form.matches("[data-remember]")) setState(null);
  if (go) handOver(lastingKey("typed"));
  if (go && go !== location.pathname) {
    handOver("notices", notices);
    location.assign(go);
    return true;
  }
  // From afar the dice may come much later, so there the host page checks them.
  const verdict = proved && reply.status !== 202 && checkAnswer(answers[0], seen, nonce);
  if (["unproved", "differs"].includes(verdict)) announce(seen[verdict], "error").classList.add("lasting");
  for (const notice of notices) announce(notice);
  if (seen.done && entry !== null) announce(seen.done, "done");
  await refresh(form);
  renew(form);
  if (card) document.dispatchEvent(new CustomEvent("recorded", { detail: { card, isProved: verdict === "proved" } }));
  return true;
}

// A form may be answered with a refusal, or with its own page, in which `data-news` was just made.
function showPage(form, reply) {
  const reason = reply.page.querySelector("body > [data-field]");
  if (reason) {
    showRefusal(form, reason);
    return false;
  }
  const news = reply.page.querySelector("[data-news]")?.id;
  showReply(reply);
  if (reply.ok) renew(form);
  if (form === pageForm()) setTimeout(() => form === pageForm() && saveDraft()); // storage is slow, and the reply comes first
  else if (!form.matches("[data-preview]")) showsAnswer = true;
  const mistake = document.querySelector("main :is(.field-error:not(:empty), .notice[role=alert])");
  requestAnimationFrame(() => (mistake ?? document.getElementById(news))?.scrollIntoView({ block: "nearest" }));
  return mistake ? false : news ? true : reply.ok && null;
}

// Whether the visitor agrees. The button that agrees repeats the words of the one that asked.
function confirmed(question, submitter, tone = "danger") {
  const dialog = document.getElementById("confirmation");
  const yes = dialog.querySelector("[value=yes]");
  dialog.firstElementChild.textContent = question;
  yes.textContent = submitter?.innerText ?? yes.textContent;
  yes.className = `button ${tone}`;
  dialog.returnValue = "";
  // The second half of a double tap must not answer the question.
  dialog.onclick = ({ target, detail }) => detail < 2 && target.matches("button") && dialog.close(target.value);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-act]") || submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !(await confirmed(question, submitter))) return;
  form.setAttribute("aria-busy", "true");
  clearTimeout(previewTimer);
  latestPreview++;
  clearRefusals(form);
  alerts.replaceChildren();
  let worked = false;
  try {
    worked = await act(form, submitter);
    if (!worked) refused.set(form, submitter);
    if (worked && form.matches("[data-preview]") && document.querySelector(".stale")) preview(form).catch(reportNoReply);
  } catch (error) {
    reportNoReply(error);
  } finally {
    const release = () => {
      form.removeAttribute("aria-busy");
      document.dispatchEvent(new CustomEvent("sent", { detail: { form, worked: worked !== false } }));
    };
    // These have their own guard against double taps, and are tapped on at once.
    if (worked && !form.matches(".composer, :has([data-repeats])")) setTimeout(release, REST);
    else release();
  }
});

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  refused.delete(form);
  if (!form?.matches("[data-preview]") || target.matches("[data-unpreviewed]")) return;
  if (form.matches("[data-lasting]")) handOver(lastingKey("draft"), draftOf(form));
  clearRefusals(form);
  // Until a reply replaces them, the odds on the page are those of other terms.
  for (const part of document.querySelectorAll("[data-previewed]")) part.classList.add("stale");
  clearTimeout(previewTimer);
  latestPreview++;
  previewTimer = setTimeout(() => preview(form).catch(reportNoReply), ["text", "textarea"].includes(target.type) ? 200 : 0);
});

// Only a refused form is sent again: after a preview, nobody has asked to roll yet.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-suggestion]");
  if (!button) return;
  const { form, dataset } = button;
  const input = [...form.elements].findLast((each) => each.name === dataset.to && each.type === "text");
  if (!input) return;
  const submitter = refused.get(form);
  input.value = dataset.suggestion;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  if (submitter !== undefined) form.requestSubmit(submitter?.form === form ? submitter : null);
});

addEventListener("online", () => {
  if (document.querySelector(".stale")) preview(document.querySelector("form[data-preview]")).catch(reportNoReply);
});

function joinByLink() {
  const form = document.getElementById("join");
  if (!form || location.hash.length < 2) return;
  form.elements.link.value = location.hash.slice(1);
  history.replaceState(null, "", currentAddress()); // keeps the secret out of the history
  form.requestSubmit();
}

addEventListener("hashchange", joinByLink);
joinByLink();
for (const notice of handOver("notices") ?? []) announce(notice);
restoreDraft();
recallTyping();
