// Shows the application's pages in this one document, which must stay open for Python to live.

// The real address and the real network mean nothing to a page here.
const HOST_EVENTS = ["popstate", "hashchange", "offline"];
const styleSheets = new Map();
const programs = new Map();
// The scripts that keep their names to themselves. None of them imports anything.
const modules = new Set();
// Aborted when the page that is showing is left.
let shown = new AbortController();

function showPage(page) {
  shown.abort();
  shown = new AbortController();
  const takeAssets = (selector, attribute) => [...page.querySelectorAll(selector)].map((tag) => {
    tag.remove();
    return /^\/static\/([^?]+)/.exec(tag.getAttribute(attribute))[1];
  });
  const scripts = takeAssets("script[src]:not([type=module])", "src");
  for (const name of takeAssets("script[src]", "src")) {
    scripts.push(name);
    modules.add(name);
  }
  document.adoptedStyleSheets = takeAssets("link[rel=stylesheet]", "href").map(styleSheet);
  for (const meta of page.querySelectorAll("meta[name]")) {
    document.querySelector(`meta[name="${meta.name}"]`)?.remove();
    document.head.append(meta);
  }
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.body = page.body;
  runScripts(scripts, shown.signal);
  document.dispatchEvent(new Event("shown"));
  document.querySelector("[autofocus]")?.focus();
}

function styleSheet(name) {
  if (!styleSheets.has(name)) {
    styleSheets.set(name, new CSSStyleSheet());
    styleSheets.get(name).replaceSync(assets.texts[name]);
  }
  return styleSheets.get(name);
}

// A page's scripts share one function, so that the next page can declare the same names. Its
// parameters hide the browser's own `fetch`, `location` and `history`. Listeners and requests end
// when the page is `left`.
function runScripts(names, left) {
  for (const target of [window, document]) {
    target.addEventListener = (type, listener, options) => {
      if (HOST_EVENTS.includes(type)) return;
      const given = typeof options === "boolean" ? { capture: options } : options;
      EventTarget.prototype.addEventListener.call(target, type, listener, { signal: left, ...given });
    };
  }
  const key = names.join();
  if (!programs.has(key)) {
    const source = names.map((name) => (modules.has(name) ? `{${assets.texts[name]}\n}` : assets.texts[name])).join("\n;");
    programs.set(key, new Function("fetch", "location", "history", `"use strict";${source}`));
  }
  programs.get(key)(pageFetch(left), pageLocation(left), pageHistory(left));
}

function pageFetch(left) {
  const never = () => new Promise(() => {}); // a page that was left hears nothing more
  return (target, options) => {
    if (left.aborted) return never();
    const either = new AbortController();
    for (const signal of [left, options?.signal]) signal?.addEventListener("abort", () => either.abort());
    const sent = request(new URL(target, address), { ...options, signal: either.signal });
    return sent.catch((error) => (left.aborted ? never() : Promise.reject(error)));
  };
}

function pageLocation(left) {
  const go = (target, how) => void (left.aborted || visit(new URL(target, address), how));
  const methods = {
    assign: (target) => go(target),
    replace: (target) => go(target, { entry: "replace" }),
    reload: () => go(address, { entry: "keep", scroll: scrollY }),
    toString: () => address.href,
  };
  return new Proxy({}, {
    get: (_, name) => (Object.hasOwn(methods, name) ? methods[name] : address[name]),
    set(_, name, value) {
      go(name === "href" ? value : Object.assign(new URL(address), { [name]: value }));
      return true;
    },
  });
}

function pageHistory(left) {
  const write = (entry) => (state, _title, target) => left.aborted || setAddress(new URL(target ?? address, address), entry, state);
  return {
    get state() {
      return history.state?.page ?? null;
    },
    pushState: write("push"),
    replaceState: write("replace"),
    back: () => history.back(),
  };
}
