// Keeps a campaign's page up to date from its stream of events.
"use strict";

const RECONNECT = 2000;
// The shortest time between two redrawings of a page, in milliseconds.
const REDRAW = 700;

// How many entries the log is known to have.
let entriesKnown = 0;
let catchingUp = false;

// Asks for the page again until it has been drawn from all of them.
async function catchUp(entries) {
  entriesKnown = entries;
  if (catchingUp || !document.querySelector("[data-live]:not(#entries)")) return;
  catchingUp = true;
  let settled = 0;
  // With no server, this outlives its page, and the next one may be no campaign's.
  const drawn = () => document.getElementById("entries")?.dataset.at ?? Infinity;
  while (Math.max(settled, drawn()) < entriesKnown) {
    const wanted = entriesKnown;
    const outcome = await refreshQuietly().catch(() => null);
    if (outcome) settled = wanted;
    await new Promise((resolve) => setTimeout(resolve, outcome === null ? RECONNECT : REDRAW));
  }
  catchingUp = false;
}

function follow(feed) {
  let connection;
  let retry;

  function state(name) {
    if (feed.textContent !== feed.dataset[name]) feed.textContent = feed.dataset[name];
    feed.classList.toggle("on", name === "on");
  }

  function receive({ id, data }) {
    state("on");
    if (id) feed.dataset.after = id;
    if (id && !data) catchUp(Number(id));
    if (!data) return;
    const page = parsed(data);
    keepingTyping(null, () => absorb(page));
    // Only the page itself knows what its composer holds, so it asks for that part.
    if (page.getElementById("strip") && document.getElementById("dock")) catchUp(Number(id));
  }

  function close() {
    clearTimeout(retry);
    connection?.abort();
    connection = null;
  }

  // Each connection asks for what came after the last entry seen, and so catches up.
  async function open(hasJustRetried) {
    close();
    // A browser allows few connections to one host, so a tab that is out of sight gives its up.
    if (document.hidden) return;
    const own = (connection = new AbortController());
    const start = Date.now();
    const status = await readEvents(`${feed.dataset.stream}&after=${feed.dataset.after}`, own, receive);
    if (own !== connection) return;
    // The server ends the stream of a link that is revoked, and only a new request learns why.
    if (status === 200 && (!hasJustRetried || Date.now() - start > RECONNECT)) return open(true);
    state("off");
    // A revoked link gets the page that says so. A form that deleted the campaign first leads on.
    if (status === 401 && !document.querySelector("form[aria-busy]")) location.reload();
    else retry = setTimeout(open, RECONNECT * ([200, 401].includes(status) ? 1 : 2.5));
  }

  addEventListener("online", () => open());
  addEventListener("offline", () => open()); // which finds out whether the server is still in reach
  addEventListener("pagehide", close);
  document.addEventListener("visibilitychange", () => open());
  open();
}

// The table is sent its parts. Any other page is told only that the log has grown.
const feed = document.querySelector("[data-stream]");
if (feed) follow(feed);
