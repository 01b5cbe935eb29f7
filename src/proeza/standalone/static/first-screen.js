// The screen that shows while Python loads, or when it cannot.
"use strict";

const build = JSON.parse(document.getElementById("build").textContent);
const firstScreen = { body: document.body, wantsSample: false };

// Reading `localStorage` throws where storage is refused.
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

function visitorLanguage() {
  const asked = /[?&]lang=(\w+)/.exec(location.hash)?.[1];
  const wishes = [asked, attempt(() => localStorage.getItem("proeza-language")), ...navigator.languages];
  return wishes.map((tag) => tag?.slice(0, 2).toLowerCase()).find((code) => code in build.words) ?? "en";
}

function showWords() {
  document.documentElement.lang = visitorLanguage();
  for (const element of firstScreen.body.querySelectorAll("[data-word]")) {
    element.textContent = build.words[visitorLanguage()][element.dataset.word];
  }
}

function showProgress(share) {
  firstScreen.body.querySelector("progress").value = share;
}

function showFailure(word) {
  const part = (selector) => firstScreen.body.querySelector(selector);
  if (!part("#again").hidden) return; // the first failure is the cause
  part("#status").dataset.word = word;
  part("progress").hidden = part("#wants-sample").hidden = true;
  part("#again").hidden = false;
  document.body = firstScreen.body;
  showWords();
}

// Without these, the download would be in vain.
const canRun = () => ["DecompressionStream", "Worker", "BroadcastChannel"].every((name) => name in self) && "adoptedStyleSheets" in document && Boolean(self.WebAssembly?.Tag && [].toSorted);

// Why this browser may not keep a campaign: it is inside an app, or is a tab on an iPhone or iPad.
function fleetingStorage() {
  const agent = navigator.userAgent;
  const isIos = /iPhone|iPad/.test(agent) || (/Macintosh/.test(agent) && navigator.maxTouchPoints > 1);
  if (navigator.standalone || matchMedia("(display-mode: standalone)").matches) return null;
  if (/; wv\)|FBAN|FBAV|Instagram|Snapchat|musical_ly|MicroMessenger| Line\//.test(agent) || (isIos && !/Safari/.test(agent))) return "app";
  return isIos ? "safari" : null;
}

addEventListener("error", () => firstScreen.body.isConnected && showFailure("unsupported"));
document.getElementById("again").onclick = () => location.reload();
document.getElementById("wants-sample").onclick = ({ target }) => (firstScreen.wantsSample = target.disabled = true);
document.getElementById("no-scripts").remove();
if (fleetingStorage()) document.documentElement.dataset.fleeting = fleetingStorage();
document.documentElement.toggleAttribute("data-shares", Boolean(navigator.canShare?.({ files: [new File([""], "a.txt", { type: "text/plain" })] })));
showWords();
if (!canRun()) showFailure("unsupported");
