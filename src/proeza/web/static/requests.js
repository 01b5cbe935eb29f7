// The one way in which scripts talk to the application, and what they say when it does not answer.
"use strict";

// In milliseconds: until the page says that it is waiting, and until it gives up.
const SLOW = 3000;
const TIMEOUT = 30_000;
const UPLOAD_TIMEOUT = 180_000;
// The server sends a heartbeat every 15 seconds.
const STREAM_TIMEOUT = 45_000;

const currentAddress = () => location.pathname + location.search;
const alerts = document.getElementById("alerts");
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

function announce(text, tone = "") {
  const notice = element("p", `notice ${tone && `notice-${tone}`}`, text);
  alerts.append(notice);
  // Anything but a plain "done" stays until it is tapped, or the next form is sent.
  if (tone === "done") setTimeout(() => notice.remove(), 3000 + 60 * text.length);
  return notice;
}

document.addEventListener("announce", ({ detail }) => announce(detail.text, detail.tone));

// The application gave no reply. The message names the attribute of #alerts that says why.
class NoReply extends Error {}

function reportNoReply(error) {
  if (!(error instanceof NoReply)) throw error;
  alerts.replaceChildren();
  announce(alerts.dataset[error.message], "error");
}

async function respond(address, body, signal) {
  const headers = { "Proeza-Fragment": "1", "X-CSRF-Token": document.querySelector("[name=csrf-token]").content };
  const response = await fetch(address, { method: body ? "POST" : "GET", headers, body, signal });
  // A proxy's error page, or the sign-in page of a public Wi-Fi, lacks this header.
  if (!response.headers.has("Proeza-Reply")) throw new NoReply("foreign");
  return response;
}

// Posts `body`, or without one gets the address. The reply has either a `page` or JSON `data`.
async function request(address, body) {
  const timeout = new AbortController();
  let waiting;
  const timers = [
    setTimeout(() => (waiting = alerts.querySelector(".notice-waiting") ? null : announce(alerts.dataset.slow, "waiting")), SLOW),
    setTimeout(() => timeout.abort(), body instanceof FormData ? UPLOAD_TIMEOUT : TIMEOUT),
  ];
  try {
    const response = await respond(address, body, timeout.signal);
    const { ok, status, headers } = response;
    if (headers.get("Content-Type")?.includes("json")) return { ok, status, headers, data: await response.json() };
    return { ok, status, headers, page: parsed(await response.text()) };
  } catch (error) {
    throw error instanceof NoReply ? error : new NoReply(timeout.signal.aborted ? "timeout" : "offline");
  } finally {
    timers.forEach(clearTimeout);
    waiting?.remove();
  }
}

// Reads server-sent events until they end, fall silent or `stop` is aborted, and gives the status.
// EventSource would not do: it hides the status and the heartbeats.
async function readEvents(address, stop, receive) {
  const watch = () => setTimeout(() => stop.abort(), STREAM_TIMEOUT);
  let silence = watch();
  try {
    const response = await respond(address, undefined, stop.signal).catch(() => null);
    if (!response?.ok) return response?.status;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (;;) {
      const { value } = await reader.read().catch(() => ({}));
      if (value === undefined || stop.signal.aborted) return response.status;
      clearTimeout(silence);
      silence = watch();
      const events = (rest + value).split("\n\n");
      rest = events.pop();
      for (const event of events) {
        const field = (name) => event.split("\n").filter((line) => line.startsWith(name)).map((line) => line.slice(name.length)).join("\n");
        receive({ id: field("id: "), data: field("data: ") });
      }
    }
  } finally {
    clearTimeout(silence);
    stop.abort();
  }
}
