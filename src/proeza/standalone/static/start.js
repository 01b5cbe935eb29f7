// Hands the worker its packs, shows the first page, and sets up offline use.

const FIRST_PACKS = ["wasm", "python", "pages"];
// The first page does not wait for these.
const LATE_PACKS = ["campaigns", "help"];
const DOWNLOAD_SHARE = 0.8;
let downloaded = 0;

async function download(name) {
  const response = await fetch(new URL(build.packs[name].file, HOST_PAGE));
  if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
  const total = FIRST_PACKS.reduce((sum, each) => sum + build.packs[each].bytes, 0);
  const pieces = [];
  for (const reader = response.body.getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(pieces);
    pieces.push(value);
    showProgress(DOWNLOAD_SHARE * Math.min(1, (downloaded += value.length) / total));
  }
}

async function sendPacks() {
  const send = (pack, content) => worker.postMessage({ pack, content });
  if (build.embedded) {
    if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, { once: true }));
    for (const name of [...FIRST_PACKS, ...LATE_PACKS]) {
      const element = document.getElementById(`pack-${name}`);
      send(name, element.textContent);
      element.remove();
    }
    return showProgress(DOWNLOAD_SHARE);
  }
  await Promise.all(FIRST_PACKS.map(async (name) => send(name, await download(name))));
  for (const name of LATE_PACKS) send(name, await download(name).catch(() => null));
}

async function keepForOffline() {
  const registration = await navigator.serviceWorker.register(new URL("service-worker.js", HOST_PAGE));
  await registration.update();
}

async function start() {
  distance.hostTables((path, options) => request(new URL(path, ROOT), options), () => visit(address, { entry: "keep" }));
  const packs = sendPacks();
  packs.catch(() => showFailure("download"));
  await visit(address, { entry: "keep" });
  if (firstScreen.wantsSample) {
    await visit(new URL("/campaigns", ROOT));
    document.getElementById("samples")?.requestSubmit();
  }
  await packs;
  if (!build.embedded) await keepForOffline().catch(() => {}); // offline already, or plain HTTP
}

if (canRun()) start();
