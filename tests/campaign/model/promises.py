"""What must hold of a campaign whatever was played in it. Each failure names its promise."""

import re
import sqlite3
from contextlib import closing

from msgspec.structs import replace

from proeza.campaign.views.models import Written
from proeza.campaign.views.summaries import character_report, overview_report, places_report
from proeza.render.formats import formatted
from proeza.reports.report import Line, Verdict
from proeza.service.advice import luck
from proeza.service.forum import bookmark, for_posting, news
from tests.campaign.model.planted import found_in
from tests.campaign.tables import exported, verified

_LOGGED = {
    "entries": "number, body, hash, token",
    "seals": "digest, salt, value, open",
    "records": "kind, number, data",
    "mentions": "character, number",
}


def in_words(reports):
    return "\n".join(formatted(report, "en", "text") for report in reports)


def views_of(campaign, after):
    """All that a viewer can read of the campaign, and of its entries past this one."""
    overview, places = campaign.overview(), campaign.places()
    entries = list(campaign.entries(after=after))
    threads = [campaign.narrowed_to(n) for n in (0, *(each.id for each in overview.missions))]
    posts = (news(x, str(after), long=long).reports for x in threads for long in (False, True))
    yield repr((replace(overview, game=None), places, entries))
    yield in_words([overview_report(overview), places_report(places)])
    yield in_words(character_report(each, overview.game) for each in overview.characters)
    yield in_words(report for post in posts for report in post)
    yield from (campaign.proof(entry.number) for entry in entries)


def whole_views_of(campaign):
    yield from views_of(campaign, 0)
    yield from campaign.export()
    yield repr((campaign.calls(200), luck(campaign)))
    for character in campaign.characters():
        yield repr(campaign.log(character=character.name))


def check_secrets(table, texts, *, typed=""):
    """No planted secret is in these texts, but for what their reader typed."""
    for text in texts:
        leaked = (found_in(text) & table.planted.secret) - found_in(typed)
        assert not leaked, f"a secret is shown: {leaked} in {text[:2000]}"


def found_in_files(*databases):
    """Run this in another process: closing a database's file would drop this one's locks on it."""
    files = (path for each in databases for path in each.parent.glob(f"{each.name}*"))
    return found_in("".join(path.read_text("latin-1") for path in files))


def check_erased(table, on_disk):
    left = (on_disk | found_in("".join(table.campaign.export()))) & table.planted.gone
    assert not left, f"erased text is left: {left}"


def check_exports(campaign):
    receipts = [entry.receipt for entry in campaign.as_player().entries()]
    for viewer in (campaign, campaign.as_player()):
        assert verified(viewer, *receipts).pinned == len(receipts), "an export does not verify"


def check_restore(campaign, database, referee, other_database):
    """Restoring gives an equal campaign, be it new there or brought forward."""
    restored = referee.restore(exported(campaign))
    assert _rows(restored, other_database) == _rows(campaign, database), "a restore differs"
    assert bookmark(restored) == bookmark(campaign), "a restore differs in its bookmark"


def _rows(campaign, database):
    with closing(sqlite3.connect(database)) as connection:
        queries = (f"SELECT {c} FROM {table} WHERE campaign = ?" for table, c in _LOGGED.items())
        rows = (connection.execute(query, [campaign.number]) for query in queries)
        return [sorted(row for row in own if row[0] != "distance") for own in rows]


def standing(campaign):
    """Where play stands, for the narrator and for the players, apart from the log's own growth."""
    stands = []
    for viewer in (campaign, campaign.as_player()):
        data = viewer.overview().data() | {"maps": [place.data() for place in viewer.places()]}
        del data["entries"], data["receipt"]
        data["calls"] = [
            (call["call"], call["status"], [seat["state"] for seat in call["seats"]])
            for call in data["calls"]
        ]
        # A void cannot take back a name that the players have heard.
        for named in (*data["proposals"], *(data["scene"] or {}).get("members", ())):
            del named["name"]
        for find in (find for place in data["maps"] for find in place["found"]):
            del find["finder"]
        stands.append(data)
    return stands


def _differences(then, now, path=""):
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        then, now = dict(enumerate(then)), dict(enumerate(now))
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differences(then.get(key), now.get(key), f"{path}.{key}")
    elif then != now:
        yield path, then, now


def check_put_back(campaign, before):
    for now, then in zip(standing(campaign), before, strict=True):
        changed = [*_differences(then, now)]
        assert not changed, f"a void leaves what its entry caused: {changed}"


def check_void(table, number):
    """The entry says that it is void. So does all that told of its throw, or was taken from it."""
    campaign = table.campaign
    voided = campaign.entry(number)
    call = voided.calls[0].number if voided.calls else None
    caused = [campaign.entry(each) for each in table.consequences[call]]
    assert all(each.void for each in (voided, *caused)), "a void leaves what its entry caused"
    for viewer in (campaign, campaign.as_player()):
        if not call:
            said = in_words([viewer.entry(number).report()]).lower()
            assert "void" in said or "declined" in said, f"a void is not told: {said}"
            continue
        entries = viewer.entries(after=call - 1)
        own = [entry for entry in entries if [each.number for each in entry.calls] == [call]]
        for some in (own, *([entry] for entry in own)):
            _check_told_void(campaign, some)


def _check_told_void(campaign, entries):
    calls = [entry.calls[0] for entry in entries]
    assert all(call.data()["now"]["outcome"] is None for call in calls), "a void is not told"
    if not (verdicts := [call.verdict.words for call in calls if call.verdict]):
        return
    outcomes = (outcome.label for outcome in calls[0].kind.info.outcomes.values())
    standing = {*verdicts, *outcomes}
    posts = [for_posting(campaign, Written(entries), None, long=long) for long in (False, True)]
    for reports in filter(None, ([entry.report() for entry in entries], *posts)):
        blocks = (block for report in reports for block in report.flattened())
        parts = (part for block in blocks if isinstance(block, Line) for part in block.parts)
        said = in_words(reports)
        stands = any(isinstance(part, Verdict) and part.words in standing for part in parts)
        assert "void" in said.lower(), f"a void is not told: {said}"
        assert not stands, f"a void is not told: {said}"


def check_faces_on_cards(public, update, numbers):
    """A distant phone compares the faces that it proved with its card, so that must have them."""
    tables = update["parts"][0][1]["tables"]
    cards = {name: html for table in tables for name, (_place, html) in table["cards"].items()}
    for call in (public.call(each.number) for n in numbers for each in public.entry(n).calls):
        if html := call.status != "void" and cards.get(f"call-{call.number}"):
            shown = re.findall(r'class="die [^>]*>([^<]*)', html)
            for dice in (seat.dice for seat in call.seats if seat.dice and seat.origin == "proved"):
                faces = [str(f) for f, sides in zip(dice.faces, dice.sides, strict=True) if sides]
                assert set(faces[:20]) <= set(shown), f"a card lacks a face of {faces}: {html}"
