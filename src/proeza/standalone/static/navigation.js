// Links, forms, downloads and Back. The page's address is kept after the host page's `#`.

const HOST_PAGE = location.href.split("#")[0];
// The application's addresses start here. Nothing is ever fetched from them.
const ROOT = location.protocol === "file:" ? "file:///" : `${location.origin}/`;
// On the players' page, the invitation stands between the `#` and the address.
const invitationIn = (hash) => (build.forPlayers ? /^#?([^/]*)/.exec(hash)[1] : "");
const INVITATION = invitationIn(location.hash);
const base = document.createElement("base");
let address = addressIn(location.href);
let lastVisit = 0;

function addressIn(hostAddress) {
  return new URL(`${ROOT}${new URL(hostAddress).hash.slice(1 + INVITATION.length).replace(/^\/*/, "")}`);
}

const hostAddress = (url) => `${HOST_PAGE}#${INVITATION}${url.pathname}${url.search}${url.hash}`;

// A history entry holds its scroll position, and as `page` the state that the page's scripts gave it.
function setAddress(url, entry, page = null) {
  address = url;
  base.href = url.href;
  document.head.append(base);
  if (entry === "push") history.replaceState({ ...history.state, scroll: scrollY }, "", location.href);
  history[entry === "push" ? "pushState" : "replaceState"](entry === "keep" ? history.state : { page }, "", hostAddress(url));
}

// `entry` says what becomes of the history: "push", "replace", or "keep" to replace only its address.
async function visit(url, { entry = "push", scroll, ...options } = {}) {
  const turn = ++lastVisit;
  document.documentElement.toggleAttribute("data-loading", true);
  try {
    const response = await request(url, options);
    if (response.headers.get("content-disposition")?.startsWith("attachment")) return await saveFile(response);
    const html = await response.text();
    if (turn !== lastVisit) return;
    const reached = new URL(response.url);
    setAddress(reached, entry === "push" && reached.href === address.href ? "replace" : entry);
    if (reached.searchParams.has("lang")) attempt(() => localStorage.setItem("proeza-language", response.headers.get("content-language")));
    showPage(new DOMParser().parseFromString(html, "text/html"));
    scrollTo({ top: scroll ?? 0, behavior: "instant" });
    if (scroll === undefined) revealFragment();
  } catch (error) {
    console.error(error);
    showFailure("stopped");
  } finally {
    if (turn === lastVisit) document.documentElement.removeAttribute("data-loading");
  }
}

async function saveFile(response) {
  const [, encoded, plain] = /filename(?:\*=UTF-8''([^;]*)|="([^"]*)")/i.exec(response.headers.get("content-disposition"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: plain ?? decodeURIComponent(encoded) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function revealFragment() {
  const target = document.getElementById(address.hash.slice(1));
  if (!target) return;
  target.scrollIntoView();
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

// The application's address that a link leads to, if it leads to one.
function addressOf(link) {
  if (link?.href.startsWith(`${HOST_PAGE}#`)) return addressIn(link.href);
  return link?.href.startsWith(ROOT) ? new URL(link.href) : null;
}

// A link that is copied or opened in another tab needs an address that the browser can follow.
function makeShareable({ target }) {
  const link = target.closest?.("a[href]");
  if (addressOf(link)) link.href = hostAddress(addressOf(link));
}

function submitForm(form, submitter) {
  const setting = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const url = new URL(setting("action") ?? "", address);
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  if (setting("method")?.toLowerCase() !== "post") {
    url.search = new URLSearchParams(fields);
    return visit(url);
  }
  return visit(url, { method: "POST", body: setting("enctype") === "multipart/form-data" ? fields : new URLSearchParams(fields) });
}

// These listen on the window, so the page's own scripts have had their say.
addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]");
  const url = addressOf(link);
  if (!url || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey || link.target === "_blank") return makeShareable(event);
  event.preventDefault();
  if (!url.hash || url.pathname + url.search !== address.pathname + address.search) return visit(url);
  setAddress(url, "keep");
  revealFragment();
});
for (const type of ["contextmenu", "auxclick", "dragstart"]) addEventListener(type, makeShareable);

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  submitForm(event.target, event.submitter);
});

history.scrollRestoration = "manual";
addEventListener("popstate", ({ state }) => {
  if (invitationIn(location.hash) !== INVITATION) return location.reload();
  shown.abort(); // or the page that is still showing could write to the entry of the one to come
  visit(addressIn(location.href), { entry: "keep", scroll: state?.scroll });
});
