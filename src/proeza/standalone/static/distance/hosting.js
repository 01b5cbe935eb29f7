// Starts a `Host` when the narrator opens a campaign that has invitations, and shows how it fares.

import { Host } from "./narrator.js";
import { line, nudge, say, showLines, TONES, when } from "./status.js";

/** @type {Host | undefined} */
let host;
let campaign = "";
/** Whether another tab of this browser has taken the table up since this one did. */
let hasYielded = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let awake;

const page = () => document.getElementById("distance")?.dataset ?? {};

/**
 * @param {(path: string, options: RequestInit) => Promise<Response>} request A fetch from Python.
 * @param {() => void} reload Opens the page on the screen again.
 */
export function hostTables(request, reload) {
  const [saves, tabs] = ["proeza", "proeza-host"].map((name) => new BroadcastChannel(name));

  function look() {
    const { hosted } = page();
    if (hosted && (hosted !== campaign || (host?.isClosed && !hasYielded))) start(hosted);
    draw();
  }

  /** @param {string} id */
  function start(id) {
    const post = (/** @type {string} */ path, /** @type {unknown} */ body) => {
      const token = document.querySelector("[name=csrf-token]")?.getAttribute("content") ?? "";
      const headers = { "x-csrf-token": token, "proeza-fragment": "1" };
      return request(`/c/${id}/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    };
    host?.close();
    [campaign, hasYielded] = [id, false];
    tabs.postMessage(id);
    host = new Host(post, (isOutdated) => {
      if (isOutdated && page().hosted === id) {
        if (host?.isClosed) reload();
        else document.dispatchEvent(new Event("outdated"));
      }
      draw();
    });
  }

  function resume() {
    if (document.hidden) return;
    awake = undefined; // the browser has let go of it
    if (hasYielded) start(campaign);
    draw();
  }

  saves.onmessage = () => host?.sync();
  tabs.onmessage = ({ data }) => {
    if (data !== campaign || !host || host.isClosed) return;
    hasYielded = true;
    host.close();
  };
  for (const type of ["shown", "redrawn"]) document.addEventListener(type, look);
  document.addEventListener("visibilitychange", resume);
  addEventListener("pointerdown", () => hasYielded && resume());
}

function draw() {
  const isLive = host && !host.isClosed;
  if (isLive && !document.hidden)
    awake ??= navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!isLive) {
    awake?.then((lock) => lock?.release());
    awake = undefined;
  }
  if (!host || page().hosted !== campaign) return showLines([]);
  showLines([hasYielded ? line("link-state unsure", say("otherTab")) : freshness(host)]);
  for (const place of document.querySelectorAll("[data-relay]")) {
    const relay = host.relays.each.get(place.getAttribute("data-relay") ?? "");
    const state = relay?.state ?? "down";
    place.textContent = say(`relay-${state === "up" && !relay?.isProven ? "connecting" : state}`);
  }
}

/** @param {Host} host */
function freshness({ relays: { state }, sentAt, unsent, isFailing }) {
  if (isFailing) return line("link-state cut", say("failing"));
  if (state !== "up") return line(`link-state ${TONES[state]}`, say(state));
  if (!sentAt) return line("link-state unsure", say("connecting"));
  if (unsent.size) return line("link-state unsure", say("sending"));
  const { name = "", page: address = "" } = page();
  const call = nudge(`${say("comeToTable", { name })} ${address}`);
  return line("link-state", say("sent", { time: when(sentAt) }), call);
}
