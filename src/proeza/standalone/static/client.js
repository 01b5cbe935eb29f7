// `fetch` for the application in the worker.

const assets = JSON.parse(document.getElementById("assets").textContent);
const worker = new Worker(URL.createObjectURL(new Blob([assets.worker], { type: "text/javascript" })));
// By its number, what takes each request's `{ head }`, every `{ piece }`, and then its `{ end }`.
const inFlight = new Map();
let lastRequest = 0;

// Where a friend's link leads. A site is its own address, and a file has its build's, if any.
const FOR_INVITATIONS = {
  "proeza-site": build.embedded ? build.address : new URL(".", location.href).href,
  "proeza-relays": build.relays.join(" "),
};

worker.onerror = () => showFailure("unsupported");
worker.onmessage = ({ data }) => (data.failure ? showFailure(data.failure) : inFlight.get(data.number)?.(data));

async function request(url, { method = "GET", headers, body, signal } = {}) {
  // A Request encodes a form as the browser would for a server.
  const encoded = new Request("http://localhost", { method, headers, body });
  const sent = { ...Object.fromEntries(encoded.headers), "accept-language": visitorLanguage(), ...FOR_INVITATIONS };
  const head = { method, address: url.pathname + url.search, headers: sent };
  const response = await exchange(head, await encoded.arrayBuffer(), signal);
  if (method !== "GET" && response.status < 400 && url.pathname.startsWith("/c")) askToPersist();
  if (!response.headers.has("location")) return Object.defineProperty(response, "url", { value: url.href });
  const next = new URL(response.headers.get("location"), url);
  next.hash ||= url.hash;
  return request(next, { headers, signal });
}

function exchange(head, body, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const number = ++lastRequest;
    let pieces, isPage;
    const stream = new ReadableStream({ start: (controller) => (pieces = controller) });
    function fail(reason) {
      if (!inFlight.delete(number)) return;
      worker.postMessage({ number, cancel: true });
      pieces.error(reason);
      reject(reason);
    }
    inFlight.set(number, (message) => {
      if (message.head) {
        const [status, headers] = message.head;
        const response = new Response([204, 304].includes(status) ? null : stream, { status, headers });
        isPage = /^text\/(html|event-stream)/.test(response.headers.get("content-type"));
        resolve(response);
      } else if (message.piece) {
        pieces.enqueue(isPage ? withImages(message.piece) : message.piece);
      } else if (message.end === "whole") {
        inFlight.delete(number);
        pieces.close();
      } else {
        fail(new TypeError("The application failed"));
      }
    });
    signal?.addEventListener("abort", () => fail(signal.reason));
    worker.postMessage({ number, head: JSON.stringify(head), body }, [body]);
  });
}

// A user's quotation marks are escaped, so this matches only a template's own.
function withImages(piece) {
  const inline = (whole, name) => (name in assets.images ? ` src="${assets.images[name]}"` : whole);
  return new TextEncoder().encode(new TextDecoder().decode(piece).replace(/ src="\/static\/([^"?]+)[^"]*"/g, inline));
}

let askedToPersist = false;
const notePersistence = (granted) => document.documentElement.toggleAttribute("data-persistent", granted);
navigator.storage?.persisted?.().then(notePersistence, () => {});

// Firefox asks the visitor, so this waits until there is a campaign to keep.
function askToPersist() {
  if (!askedToPersist) navigator.storage?.persist?.().then(notePersistence, () => {});
  askedToPersist = true;
}
