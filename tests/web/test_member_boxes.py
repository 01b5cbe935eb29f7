"""Each box of the joint form reaches its own term, and comes back in its own box."""

from urllib.parse import parse_qsl

import pytest
from litestar.datastructures import MultiDict

from proeza.games.acoes.joint import Joint
from proeza.games.acoes.members import Member
from proeza.text import ProezaError
from proeza.web.forms import controls, query_string, submitted

BOXES = ("name", "ca", "bonus", "reducer")
RUI = ("Rui", "D", "", "")


def filled(*rows):
    pairs = [(f"member.{box}", cell) for row in rows for box, cell in zip(BOXES, row, strict=True)]
    return submitted(Joint.fields(), MultiDict([("nd", "12"), *pairs]))


def opened(query):
    return submitted(Joint.fields(), MultiDict(parse_qsl(query, keep_blank_values=True)))


def shown(options):
    [control] = [one for one in controls(Joint.fields(), options) if one.widget == "rows"]
    return [row for row in control.rows if any(row)]


@pytest.mark.parametrize(
    ("row", "member"),
    [
        (("Ana", "B", "", "1+1"), Member("Ana", "B", 0, 2)),
        (("Ana", "B", "-1", "-1"), Member("Ana", "B", -1, 1)),
        (("Ana: a Brava; 2, 3", "4", "1 2", ""), Member("Ana: a Brava; 2, 3", 4, 3, 0)),
        (("", "B-", "", ""), Member("#1", "B-")),
    ],
)
def test_a_row_is_read_and_reopens_as_typed(row, member):
    options = opened(query_string(filled(row, RUI)))
    assert Joint.read(options).members == (member, Member("Rui", "D"))
    assert shown(options) == [row, RUI]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("Ana", "", "3", ""), "“Ana” has no CA"),
        (("Ana", "B", "1-2", ""), "Ana, Bonus: “1-2” looks like a range"),
        (("Ana", "B", "", "x"), "Ana, Reducer: “x”"),
    ],
)
def test_a_refusal_names_the_member_and_the_box(row, cause):
    with pytest.raises(ProezaError, match=cause):
        Joint.read(filled(row, RUI))


def test_an_address_may_give_members_as_the_command_line_does():
    options = opened("nd=12&member=Ana:+a+Brava:B%2B3-2&member=Rui:D")
    assert Joint.read(options).members == (Member("Ana: a Brava", "B", 3, 2), Member("Rui", "D"))
    assert shown(options) == [("Ana: a Brava", "B", "3", "2"), RUI]
