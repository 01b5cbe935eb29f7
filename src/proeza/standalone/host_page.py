"""The words of the host page, which it shows before Python has started."""

from proeza.text import LANGUAGES, Catalogue, joined

_ = Catalogue(__name__)

_WORDS = {
    "tagline": _("A referee for role-playing games, with nothing to install."),
    "loading": _("Getting ready…"),
    "private": _("Everything runs and stays on this device."),
    "sample": _("Try a sample campaign"),
    "download": _("Proeza could not be downloaded. Check your connection and try again."),
    "unsupported": _(
        "Proeza could not start in this browser. It needs at least Chrome 112, Firefox 121 or "
        "Safari 16.4, which on an iPhone is iOS 16.4."
    ),
    "stopped": _("Proeza stopped. Everything that it showed you is stored."),
    "again": _("Try again"),
}


# A preview runs no scripts, so these stand in the page itself, in every language.
_NO_SCRIPTS = _("Proeza needs JavaScript, in at least Chrome 112, Firefox 121 or Safari 16.4.")
_PREVIEW = _(
    "An iPhone or iPad shows this file only as a preview, which cannot run it. There, open "
    "Proeza from a website instead."
)


def without_scripts(*, is_file: bool) -> dict[str, str]:
    """By language, what to say where the page's scripts do not run."""
    said = joined([_NO_SCRIPTS, _PREVIEW] if is_file else [_NO_SCRIPTS], " ")
    return {code: said.text(code) for code in LANGUAGES}


def words() -> dict[str, dict[str, str]]:
    """By language, then by the name that the host page's script uses."""
    return {code: {key: each.text(code) for key, each in _WORDS.items()} for code in LANGUAGES}
