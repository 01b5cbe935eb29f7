"""The words that the host page's scripts show, where there is no Python to ask."""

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


#: On the players' page, these take the place of those.
_PLAYERS_WORDS = {
    "tagline": _("A friend has invited you to their table."),
    "loading": _("Looking for the table…"),
    "private": _(
        "This page sends encrypted messages through public relays. They see your internet "
        "address, and cannot read what is sent."
    ),
    "nothingYet": _(
        "The table has not arrived yet. Ask the narrator to open the campaign, and it will show "
        "here."
    ),
    "noRelay": _("No relay answers. Check your connection; this page keeps trying."),
    "broken": _(
        "This link is not whole, or is not known on this phone. Open the invitation again."
    ),
    "revoked": _("The narrator has revoked this link. Ask for a new one."),
    "newer": _("The narrator's Proeza is newer than this site's. Tell the narrator."),
}
# The scripts fill in what stands in braces.
_DISTANCE_WORDS = {
    "connecting": _("Connecting to the relays…"),
    "slow": _("The relays ask for a pause. Nothing is lost."),
    "refusing": _("The relays refuse the messages. Still trying."),
    "down": _("No relay answers. Still trying."),
    "relay-connecting": _("Trying…"),
    "relay-up": _("Works"),
    "relay-slow": _("Asks for a pause"),
    "relay-refusing": _("Does not keep the messages"),
    "relay-down": _("Does not answer"),
    "sent": _("Sent to your friends: {time}", time="{time}"),
    "sending": _("Sending… Keep this page open."),
    "failing": _("This device could not record or send what came. Check that it has room."),
    "otherTab": _("Another tab is answering your friends."),
    "nudge": _("Nudge"),
    "copied": _("Copied. Paste it in the chat."),
    "comeToTable": _("There is news at the table of {name}:", name="{name}"),
    "openTable": _("We are waiting at the table of {name}. Can you open Proeza?", name="{name}"),
    "updated": _("Updated: {time}", time="{time}"),
    "lastSeen": _("No word from the narrator since {time}", time="{time}"),
    "behind": _("This page may be behind the table."),
    "full": _("This link has no room for another phone. Tell the narrator."),
    "waiting": _("Waiting: {words}", words="{words}"),
    "othersWaiting": _("{who} sent a roll that waits: {words}", who="{who}", words="{words}"),
    "othersRefused": _("{who} sent a roll that was refused: {words}", who="{who}", words="{words}"),
    "more": _("and {n} more", n="{n}"),
    "fewer": _("Show fewer"),
    "notRolled": _("{words} is not rolled yet. Tap the button on its card.", words="{words}"),
    "notDone": _("Not done: {words}. {why}", words="{words}", why="{why}"),
    "refused": _("The narrator's page refused it."),
    "edit": _("Edit"),
    "dismiss": _("Dismiss"),
    "tooMuch": _("That is too long, or too much waits already. Wait for the narrator."),
    "away": _("This needs the narrator's page, which is not answering. Try again once it is open."),
    "awayTap": _(
        "That choice needs the narrator's page, which is not answering. Roll without it, or say "
        "what you want under Something else."
    ),
    "unchecked": _(
        "{words}: your phone could not check these dice, as when the narrator changes device.",
        words="{words}",
    ),
    "sealed": _("{words}: its dice are secret, so your phone cannot check them.", words="{words}"),
    "drawn": _(
        "{words}: your phone worked out {faces}. Compare that with its card.",
        words="{words}",
        faces="{faces}",
    ),
    "unproved": _(
        "{words}: these are not the dice that your phone helped to draw. Tell the table.",
        words="{words}",
    ),
    "forked": _(
        "Warning: the narrator's log no longer has the last entry that you saw. They may have gone "
        "back to a backup."
    ),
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


def words(*, for_players: bool) -> dict[str, dict[str, dict[str, str]]]:
    """Those of the first screen and of play at a distance: by language, then by their names."""
    first = _WORDS | (_PLAYERS_WORDS if for_players else {})
    return {
        group: {code: {key: each.text(code) for key, each in own.items()} for code in LANGUAGES}
        for group, own in (("words", first), ("distance", _DISTANCE_WORDS))
    }
