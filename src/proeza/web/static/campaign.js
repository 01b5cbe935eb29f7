// A campaign's forms, sent in place, and its live updates. Builds on proeza.js, morph.js and proof.js.
"use strict";

// A form rests this long after it has worked, so that a double tap is one tap.
const REST = 500;
// Each form's key, kept until it has worked, so that sending again after a lost reply is a repeat.
const attempts = new WeakMap();
let latestPreview = 0;
let previewTimer;

const random = () => toHex(crypto.getRandomValues(new Uint8Array(16)));
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

function announce(text, tone = "") {
  const notice = element("p", `notice ${tone && `notice-${tone}`}`, text);
  alerts.append(notice);
  if (tone !== "error") setTimeout(() => notice.remove(), 3000 + 60 * text.length);
}

function post(form, body, part = true) {
  const headers = { "X-CSRF-Token": document.querySelector("[name=csrf-token]").content };
  if (part) headers["HX-Request-Type"] = "partial";
  const upload = form.getAttribute("enctype") === "multipart/form-data";
  return fetch(form.getAttribute("action"), { method: "POST", headers, body: upload ? body : new URLSearchParams(body) });
}

function localTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

// Takes the live parts and the entries of a page or of an update.
function absorb(source) {
  localTimes(source);
  for (const fresh of source.querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    if (old && !(Number(fresh.dataset.at) < Number(old.dataset.at))) morph(old, fresh);
  }
  const [log, news] = [document, source].map((root) => root.getElementById("log"));
  if (log && news) merge(log, news);
  document.title = document.title.replace(/^(● )?/, document.querySelector(".waiting .badge.gold") ? "● " : "");
}

function merge(log, news) {
  const number = (entry) => Number(entry?.dataset.number);
  const oldest = number(news.lastElementChild);
  // Entries from before a reveal, a void or a long gap may be out of date.
  if (news.hasAttribute("data-afresh")) for (const entry of [...log.children]) if (number(entry) < oldest) entry.remove();
  for (const fresh of [...news.children]) {
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
    else log.insertBefore(fresh, [...log.children].find((entry) => number(entry) < number(fresh)) ?? null);
  }
}

async function preview(form) {
  const turn = ++latestPreview;
  const body = new FormData(form);
  body.set("do", "preview");
  const response = await post(form, body);
  const page = parsed(await response.text());
  if (turn !== latestPreview) return;
  if (response.ok) absorb(page);
  else announce(page.body.textContent, "error");
}

async function refresh() {
  const form = document.querySelector("form[data-preview]");
  if (form) await preview(form);
  else absorb(parsed(await (await fetch(location.href)).text()));
}

function forgive(form) {
  for (const refusal of form.querySelectorAll(".refusal")) refusal.remove();
  for (const input of form.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
}

// Puts the reason beside the field at fault, or else at the end of the form.
function refuse(form, source) {
  const { field } = source.querySelector("[data-field]")?.dataset ?? {};
  const input = [...form.elements].find((each) => field && each.type !== "hidden" && [field, `set.${field}`].includes(each.name));
  const refusal = element("p", "refusal field-error", source.body.textContent.trim());
  refusal.setAttribute("role", "alert");
  if (!form.isConnected) return announce(refusal.textContent, "error");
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

async function send(form, submitter) {
  const body = new FormData(form);
  if (submitter?.name) body.append(submitter.name, submitter.value);
  const seen = { ...form.dataset };
  // The host must never know a nonce before it commits to a secret.
  if (!attempts.has(form) || attempts.get(form).commitment !== seen.commitment) {
    attempts.set(form, { key: random(), nonce: random(), commitment: seen.commitment });
  }
  const { key, nonce } = attempts.get(form);
  const proved = seen.commitment && !body.get("dice")?.trim();
  body.set("_key", key);
  if (proved) body.set("nonce", nonce);
  const response = await post(form, body);
  const text = await response.text();
  if (!response.ok) {
    refuse(form, parsed(text));
    return false;
  }
  if (!response.headers.get("content-type").includes("json")) return show(form, parsed(text));
  const { go, notices = [], entry, answers } = JSON.parse(text);
  if (go && go !== location.pathname) {
    sessionStorage.setItem("notices", JSON.stringify(notices));
    location.assign(go);
    return true;
  }
  if (proved) {
    const verdict = checkAnswer(answers[0], seen, nonce);
    announce(seen[verdict], verdict === "proved" ? "done" : "error");
  }
  for (const notice of notices) announce(notice);
  if (seen.done && entry) announce(seen.done, "done");
  await refresh();
  renew(form);
  if (proved || form.id === "free-roll" || document.activeElement === document.body) {
    // The result is what a player wants to see. A narrator may have more faces to type.
    const next = proved || form.isConnected ? null : document.querySelector(".seat input[name=dice], .waiting .button");
    (next ?? document.getElementById(`e${entry}`))?.focus({ preventScroll: Boolean(next) });
  }
  return true;
}

function renew(form) {
  attempts.delete(form);
  form.reset();
}

// A form may be answered with its own page. Whatever that marks `data-news` was just made.
function show(form, page) {
  const news = page.querySelector("[data-news]")?.id;
  absorb(page);
  renew(form);
  document.getElementById(news)?.scrollIntoView({ block: "nearest" });
  return Boolean(news);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-act]")) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  clearTimeout(previewTimer);
  latestPreview++;
  forgive(form);
  alerts.replaceChildren();
  const worked = await send(form, event.submitter).catch(offline);
  if (worked) setTimeout(() => form.removeAttribute("aria-busy"), REST);
  else form.removeAttribute("aria-busy");
});

function offline() {
  alerts.replaceChildren();
  announce(alerts.dataset.offline, "error");
}

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form?.matches("[data-preview]")) return;
  forgive(form);
  clearTimeout(previewTimer);
  latestPreview++;
  previewTimer = setTimeout(() => preview(form).catch(offline), target.type === "text" ? 200 : 0);
});

// Opens another page with what this form holds. A submit button here would take over Enter.
on("click", "[data-take-to]", ({ form, dataset }) => {
  const own = form.getAttribute("action");
  form.setAttribute("action", dataset.takeTo);
  form.submit();
  form.setAttribute("action", own);
});

// Live updates may have changed which entry is the oldest on the page.
on("click", "[data-older]", (link) => {
  const address = new URL(link.href);
  address.searchParams.set("before", document.querySelector("#log > :last-child").dataset.number);
  link.href = address;
});

function listen(feed) {
  let source;
  let retry;
  function state(name) {
    feed.textContent = feed.dataset[name];
    feed.classList.toggle("on", name === "on");
  }
  function close() {
    clearTimeout(retry);
    source?.close();
  }
  // Each connection asks for what came after the last entry seen, and so catches up.
  function open() {
    close();
    // A browser allows few connections to one host, so a tab that is out of sight gives its up.
    if (document.hidden) return;
    source = new EventSource(`${feed.dataset.stream}?after=${feed.dataset.after}`);
    source.onopen = () => state("on");
    source.onmessage = ({ data, lastEventId }) => {
      absorb(parsed(data));
      feed.dataset.after = lastEventId;
    };
    source.onerror = async () => {
      state("off");
      if (source.readyState !== EventSource.CLOSED) return;
      retry = setTimeout(open, 5000);
      // A revoked link gets the page that says so.
      const response = await fetch(location.href).catch(() => null);
      if (response?.status === 401) location.reload();
    };
  }
  addEventListener("online", open);
  addEventListener("offline", () => (close(), state("off")));
  document.addEventListener("visibilitychange", open);
  open();
}

function joinByLink() {
  const form = document.getElementById("join");
  if (!form || location.hash.length < 2) return;
  form.elements.link.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname); // keeps the secret out of the history
  form.requestSubmit();
}

addEventListener("hashchange", joinByLink);
joinByLink();
localTimes(document);
document.querySelectorAll("[data-stream]").forEach(listen);
for (const notice of JSON.parse(sessionStorage.getItem("notices")) ?? []) announce(notice);
sessionStorage.removeItem("notices");
