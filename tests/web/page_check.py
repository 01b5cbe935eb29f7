"""What no page may show, checked after every step of every browser test."""

import re
from functools import cache, wraps
from pathlib import Path

from babel.messages.pofile import read_po
from playwright.sync_api import Error, Locator, LocatorAssertions, Page

import proeza
from proeza.campaign.commands import COMMANDS
from proeza.catalog import games
from proeza.rules.campaign_options import throw_fields

_STEPS = ("check", "click", "dblclick", "fill", "press", "select_option", "set_input_files")
_PAGE_STEPS = (*_STEPS, "goto", "reload", "go_back", "go_forward")

# Folded and hidden text counts. Code is exempt from language, since files have English keys.
_SNAPSHOT = """() => {
  const root = document.documentElement, texts = [], code = [];
  const said = /^(alt|aria-label|placeholder|title|data-(done|on|off|proved|sealed))$/;
  for (const element of root.querySelectorAll(":not(script, style)")) {
    const exempt = element.closest("pre, code, .code, body [lang]");
    for (const node of element.childNodes) {
      if (node.nodeType === Node.TEXT_NODE) (exempt ? code : texts).push(node.nodeValue);
    }
    for (const { name, value } of element.attributes) (said.test(name) ? texts : code).push(value);
  }
  return [root.lang, texts.join("\\n"), code.join("\\n"), root.scrollWidth, root.clientWidth];
}"""
_LACKS_STYLES = """() => document.readyState === "loading"
  || [...document.querySelectorAll("link[rel=stylesheet]")].some((link) => !link.sheet)"""
_REPR = re.compile(
    r"\b_?[A-Z]\w+\(\w+=.{0,30}|<[\w. ]+ at 0x|<class '|\bFraction\(|[\[({]'[^'\n]*'[,:\])]|^None$",
    re.MULTILINE,
)
_NOT_WORDS = re.compile(r"\{\w+\}|\[/?[a-z]+(=[^\]]*)?\]|https?://\S+|Blades in the Dark")
# A refusal or a cut connection is logged by the browser, and is no fault of the page's.
_EXPECTED = re.compile(
    r"status of 40[0139]|ERR_(INTERNET_DISCONNECTED|FAILED|INCOMPLETE_CHUNKED)"
    r"|WebSocket connection to 'ws://localhost"
)


def _words(text):
    return set(re.findall(r"\b[^\W\d_]{2,}\b", _NOT_WORDS.sub(" ", text).lower()))


@cache
def _english_only(language):
    """The words of our English that no translation into this language uses."""
    english, translated = set(), set()
    for path in Path(proeza.__file__).parent.rglob(f"locales/{language}.po"):
        with path.open("rb") as file:
            for message in filter(lambda each: each.id, read_po(file)):
                for words, texts in ((english, message.id), (translated, message.string)):
                    words.update(_words(texts if isinstance(texts, str) else " ".join(texts)))
    return english - translated


@cache
def _keys():
    """Matches an option's key where a label belongs: `(member)`, `--nd`, `upgrade_ten`."""
    throws = [throw for game in games() for throw in game.throws]
    fields = [field for throw in throws for field in throw_fields(throw)]
    for terms in (*COMMANDS.values(), *(game.rules for game in games())):
        fields += terms.fields()
    keys = {field.key for field in fields} | {throw.info.name for throw in throws}
    keys |= {option.key for field in fields for option in getattr(field.term.kind, "options", ())}
    every = "|".join(re.escape(key).replace("_", "[_-]") for key in sorted(keys))
    compound = "|".join(re.escape(key) for key in sorted(keys) if re.search("[_.-]", key))
    return re.compile(rf"\((?:{every})\)|--(?:{every})\b|\b(?:{compound})\b")


def faults_on(page):
    if page.evaluate(_LACKS_STYLES):  # nothing is drawn yet, but it could be measured
        page.wait_for_load_state()
    language, text, code, width, room = page.evaluate(_SNAPSHOT)
    faults = [f"a Python repr: {found[0]}" for found in _REPR.finditer(f"{text}\n{code}")]
    if (language := language[:2]) in ("pt", "es"):
        faults += [f"English: {word}" for word in sorted(_words(text) & _english_only(language))]
        faults += [f"an option's key: {key}" for key in _keys().findall(text)]
    if width > room:
        faults.append(f"sideways scrolling: {width} px in {room}")
    return faults


class PageCheck:
    """Fails the step after which a watched page has a fault."""

    def __init__(self, monkeypatch):
        self._logged = {}
        for name in _PAGE_STEPS:
            self._follow(monkeypatch, Page, name, lambda page: [page])
        for name in _STEPS:
            self._follow(monkeypatch, Locator, name, lambda locator: [locator.page])
        # What a reply or a live event brings is on the page once an expectation of it is met.
        for name in (name for name in dir(LocatorAssertions) if name.startswith("to_")):
            self._follow(monkeypatch, LocatorAssertions, name, lambda _met: list(self._logged))

    def _follow(self, monkeypatch, owner, name, pages_of):
        step = getattr(owner, name)

        @wraps(step)
        def checked(subject, *args, **options):
            result = step(subject, *args, **options)
            self.check(*pages_of(subject))
            return result

        monkeypatch.setattr(owner, name, checked)

    def watch(self, page):
        logged = self._logged[page] = []

        def on_console(line):
            if line.type == "error" and not _EXPECTED.search(line.text):
                logged.append(f"a console error: {line.text}")

        page.on("console", on_console)
        page.on("pageerror", lambda error: logged.append(f"a console error: {error}"))

    def check(self, *pages):
        """Checks these pages, or with none all that are watched."""
        for page in pages or list(self._logged):
            if page not in self._logged or page.is_closed():
                continue
            try:
                faults = faults_on(page)
            except Error as error:
                if "navigat" not in error.message:
                    raise
                faults = []  # the page that it is going to is checked at the next step
            faults += self._logged[page]
            self._logged[page].clear()
            assert not faults, f"{page.url} has {'; '.join(faults)}"
