"""The editor's form, sent as a browser with no scripts would send it."""

import tomllib
from html.parser import HTMLParser

import pytest

from proeza.gamefiles import check_examples, read_file, read_game, ready_games, ready_text
from proeza.gamefiles.editing.first_game import first_text
from proeza.gamefiles.editing.questions import Answers
from proeza.service.access import issue_link
from proeza.web.games import packed
from tests.campaign.games.league import LEAGUE
from tests.web import test_file_games

pytestmark = pytest.mark.slow

host, server = test_file_games.host, test_file_games.server

SMALL = """\
format = 1
key = "small"
[throws.a]
result = "total"
terms.bonus = { default = 0, min = 0, max = 2 }
steps.total = "1d6 + bonus"  # the sum
outcomes = [{ key = "hit", when = "total >= 5", tone = "good" }, { key = "miss" }]
"""


class Form(HTMLParser):
    """What the controls of a page would send."""

    def __init__(self, page):
        super().__init__()
        self.fields, self.buttons, self._inside = {}, [], None
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "input" and (attrs["type"] not in ("checkbox", "radio") or "checked" in attrs):
            self.fields[name] = attrs.get("value", "")
        elif tag in ("select", "textarea") and name:
            self._inside, self.fields[name] = (tag, name), ""
        elif tag == "option" and "selected" in attrs:
            self.fields[self._inside[1]] = attrs["value"]
        elif tag == "button" and name == "do":
            self.buttons.append(attrs["value"])

    def handle_data(self, data):
        if self._inside and self._inside[0] == "textarea":
            self.fields[self._inside[1]] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if self._inside and self._inside[0] == tag:
            self._inside = None


class Editor:
    def __init__(self, client, text, language="en", path="/editor/game"):
        self._client, self._path = client, path
        client.get(f"/editor?lang={language}")
        self.form = Form("")
        self.form.fields = {"_csrf": client.cookies["proeza_csrf"], "text": text}
        self.do("preview")

    def _post(self, path, fields):
        parts = {name: (None, value) for name, value in (self.form.fields | fields).items()}
        reply = self._client.post(path, files=parts)
        assert reply.status_code == 200
        return reply.text

    def do(self, action, **typed):
        """Types in boxes of the open part, by the ends of their names, and presses a button."""
        at = self.form.fields.get("at")
        fields = {f"{at}-{name.replace('_', '-')}": text for name, text in typed.items()}
        assert set(fields) <= set(self.form.fields)
        self.page = self._post(self._path, fields | {"do": action})
        self.form = Form(self.page)
        return self

    def box(self, name):
        return self.form.fields[f"{self.form.fields['at']}-{name}"]

    def error_at(self, name):
        start = f'id="{self.form.fields["at"]}-{name}-box-error" aria-live="polite">'
        return self.page.partition(start)[2].partition("</p>")[0]

    @property
    def text(self):
        return self._post("/editor/file", {})

    @property
    def tables(self):
        return tomllib.loads(self.text)


def test_looking_at_every_part_changes_nothing(client):
    editor, opened = Editor(client, ready_text("4df"), "es"), set()
    waiting = ["open rules"]
    while waiting:
        opened.add(action := waiting.pop())
        buttons = editor.do(action).form.buttons
        found = (each for each in buttons if each.startswith(("open", "show")))
        waiting += set(found) - opened - set(waiting)
    assert {"open throw-1-outcome-0", "open table-0-row-2", "open text"} <= opened
    assert editor.text == ready_text("4df")


def test_a_text_is_changed_in_the_language_of_the_page(client):
    text = ready_text("2d6").replace("2d6 com três faixas", "Meu")
    editor = Editor(client, text, "es").do("open game").do("preview", name_es="Mío")
    assert editor.tables["name"] == {"pt": "Meu", "es": "Mío", "en": "2d6 with three bands"}
    assert "Siguen como estaban" in editor.page
    assert editor.do("preview", name_pt="", name_en=" ").tables["name"] == "Mío"
    assert editor.do("open rules", name_en="Mine").tables["name"] == {"es": "Mío", "en": "Mine"}


def test_a_ready_game_that_is_renamed_keeps_its_old_name_in_no_language(client):
    editor = Editor(client, ready_text("2d6"), "es").do("open game").do("preview", name_es="Mío")
    assert editor.do("open rules").tables["name"] == "Mío"


def test_the_damage_follows_a_change_to_what_a_success_is(client):
    editor = first_attack(client).do("open throw-1-outcome-0")
    assert editor.box("when") == "total >= difficulty"
    for slip, said in (("7+", "total &gt;= 7"), ("7", "total = 7"), ("totl > 3", "Did you")):
        editor.do("open rules", when=slip).do("open throw-1-outcome-0")
        assert said in editor.error_at("when")
    attack = read_game(editor.do("open rules", when="total >= difficulty + 5").text).throws[1]
    results = [attack.of(difficulty=10).resolve(dice=dice) for dice in ([14], [15, 4])]
    assert [(each.outcome, each.total) for each in results] == [("failure", 0), ("success", 4)]


def test_the_damage_follows_outcomes_that_are_added_moved_and_removed(client):
    answers = {"against": "difficulty", "has_life": True, "damage": "weapon", "fumble": True}
    editor = Editor(client, first_text(Answers.read(answers | {"dice": "1d20"}), "en"))

    def damages():
        attack = read_game(editor.text).throws[1].of(difficulty=1, weapon="3")
        return [attack.resolve(dice=[face]).total for face in (1, 2, 5)]

    assert damages() == [0, 3, 3]
    editor.do("open throw-1-outcome-0").do("remove throw-1-outcome-0")
    assert damages() == [3, 3, 3]
    editor.do("add throw-1 outcome").do("preview", when="total = 2 or total = 3", tone="bad")
    assert damages() == [3, 3, 3]  # the success above it takes its cases
    editor.do("up throw-1-outcome-1")
    assert damages() == [3, 0, 3]


def first_attack(client):
    answers = {"against": "difficulty", "has_life": True, "damage": "weapon", "dice": "1d20"}
    return Editor(client, first_text(Answers.read(answers), "en"))


def damage(editor, face):
    """Of a weapon that deals 3, against a defence of 10."""
    attack = read_game(editor.text).throws[1].of(difficulty=10, weapon="3")
    return attack.resolve(dice=[face]).total


def test_the_damage_follows_an_outcome_that_reads_a_newer_step_or_the_damage_itself(client):
    editor = first_attack(client).do("open throw-1-outcome-0").do("open rules", when="lead >= 2")
    editor.do("add throw-1 step").do("open rules", formula="total - difficulty", key="lead")
    assert [damage(editor, face) for face in (11, 12)] == [0, 3]
    editor.do("add throw-1 outcome").do("up throw-1-outcome-1", when="damage >= 6")
    editor.do("open throw-1-outcome-1").do("open rules", when="lead >= 0")
    assert [damage(editor, face) for face in (9, 10)] == [0, 3]


def test_a_hit_that_its_author_has_rewritten_stays_theirs(client):
    editor = first_attack(client).do("open throw-1-step-1")
    editor.do("open throw-1-outcome-0", formula="total >= difficulty - 1")
    editor.do("open rules", when="total > difficulty")
    assert [damage(editor, face) for face in (8, 9)] == [0, 3]


def test_words_for_a_comparison_are_not_taken_for_a_band(client):
    editor = Editor(client, SMALL).do("open throw-0-outcome-0")
    error = editor.do("preview", when="total greater than 14").error_at("when")
    assert "greater" in error
    assert "= 14" not in error


def test_a_change_of_language_keeps_what_was_typed(client):
    editor = Editor(client, SMALL, "pt").do("open game").do("preview", name_pt="Meu")
    client.get("/editor?lang=es")
    assert editor.do("preview").box("name-es") == "Meu"
    assert editor.tables["name"] == "Meu"


@pytest.mark.parametrize(
    ("at", "box", "typed", "words"),
    [
        ("throw-0-step-0", "formula", "1d6 +  bonsu ", "Quis dizer"),
        ("throw-0-step-0", "formula", "", "Falta um número"),
        ("throw-0-step-0", "key", "d6", "dado"),
        ("throw-0-step-0", "key", "Bônus", "já está em uso"),
        ("throw-0-term-0", "default", "1,5", "1,5"),
        ("throw-0-term-0", "max", "muito", "muito"),
        ("throw-0-term-0", "label_pt", "x" * 301, "300"),
        ("throw-0-outcome-0", "when", "", "último"),
        ("game", "key", "Meu Jogo", "Meu Jogo"),
    ],
)
def test_a_mistake_is_shown_at_its_box_which_keeps_it(client, at, box, typed, words):
    editor = Editor(client, SMALL, "pt").do(f"open {at}").do("preview", **{box: typed})
    box = box.replace("_", "-")
    assert words.lower() in editor.error_at(box).lower()
    assert editor.box(box) == typed
    assert editor.do("open sheet").do(f"open {at}").box(box).split() == typed.split()


def test_a_name_is_followed_however_it_was_typed(client):
    editor = Editor(client, SMALL).do("open throw-0-term-0")
    for half_typed in ("", "t", "total", "total do dia"):
        editor.do("preview", key=half_typed)
    assert editor.do("open rules").tables["throws"]["a"]["steps"] == {"total": "1d6 + total_do_dia"}
    assert "# the sum" in editor.text


def test_a_name_on_the_sheet_is_followed_too(client):
    editor = Editor(client, ready_text("d20"), "pt").do("open section-2-trait-1")
    editor.do("open section-2-trait-0", name_pt="Vida").do("open use", name_pt="Defesa", name_es="")
    file = read_game(editor.text).file
    assert file.sheet["combate"].tracked == ("Vida",)
    assert file.throws["ataque"].terms["ca"].sheet == "combate.Defesa"
    assert file.throws["ataque"].effects[0].value == "Vida"
    assert list(file.sheet["temporarios"].absorbs.values()) == ["Vida"]
    editor.do("remove section-2-trait-1")
    assert not editor.tables["sheet"]["combate"].get("tracked")


def test_parts_are_added_moved_and_removed(client):
    editor = Editor(client, SMALL).do("add throw-0 term").do("preview", key="luck", kind="no")
    editor.do("add throw-0 step").do("up throw-0-step-1", key="extra", formula="if(luck, 1d4, 0)")
    editor.do("add throw-0 outcome").do("up throw-0-outcome-1", name_en="Lucky", when="extra = 4")
    editor.do("add game section").do("add section-0 trait").do(
        "preview", name_en="HP", tracked="on"
    )
    editor.do("add game table").do("add table-0 row").do("preview", key="Very hard", value="−3")
    game = read_game(editor.do("add game throw").text)
    assert game["a"](luck=True).resolve(dice=[4, 1]).outcome == "outcome1"
    assert game.file.tables == {"table1": {"Very hard": -3}}
    assert game.file.sheet["section1"].tracked == ("HP",)
    before = editor.text
    assert list(editor.do("remove throw-0").tables["throws"]) == ["throw1"]
    assert editor.do("undo").text == before


def test_a_trial_keeps_its_dice_and_can_become_an_example(client):
    editor = Editor(client, SMALL).do("keep").do("keep")
    (example,) = read_file(editor.text).throws["a"].examples
    assert example.total == example.dice[0]
    assert check_examples(read_game(editor.text)).passed
    editor.do("open throw-0-step-0").do("preview", formula="1d6 + 100")
    assert f"is {example.total + 100}, and the example says {example.total}" in editor.page


def test_the_odds_follow_the_form_and_an_outcome_out_of_reach_is_named(client):
    editor = Editor(client, SMALL).do("open throw-0-outcome-0")
    assert "<b>33.3%</b> hit" in editor.page
    # Out of reach for the trial's bonus of 0, but not for a bonus of 2.
    assert "never happen" not in editor.do("preview", when="total >= 8").page
    assert "This outcome can never happen." in editor.do("preview", when="total >= 9").page
    editor.do("open throw-0-outcome-0", when="total >= 5 and total < 5").do("open throw-0-term-0")
    assert "may never happen" in editor.do("preview", max="").page


def test_odds_that_cost_too_much_leave_the_trial_roll(client):
    editor = Editor(client, SMALL.replace("1d6", "900d900"))
    assert "keep" in editor.form.buttons
    assert "<svg" not in editor.page.partition("<main")[2]


@pytest.mark.parametrize(
    "text",
    [
        "not toml",
        SMALL + "x = ",
        SMALL + "#" * 70_000,
        'format = 1\nkey = "x"\nthrows = 3\n',
        'format = 1\nkey = "x"\nsheet.a.tracked = 1\nthrows.a.steps.b = "1"\n',
        'format = 1\nkey = "x"\nthrows.a = { terms = [1], outcomes = { a = 1 } }\n',
    ],
    ids=lambda text: ascii(text[-20:]),
)
def test_a_text_that_the_form_cannot_show_stays_in_the_text_tab(client, text):
    editor = Editor(client, text).do("open sheet")
    assert editor.form.fields["text"] == text
    assert 'id="text-box"' in editor.page


def test_an_authors_words_stay_text(client):
    editor = Editor(client, SMALL).do("open game").do("open use", name_en="</textarea><b>{x}")
    for at in ("game", "text", "shared", "use"):
        page = editor.do(f"open {at}").page
        assert "<b>{x}" not in page
        assert "&lt;b&gt;{x}" in page


def test_a_file_opens_as_notepad_and_a_phone_leave_it(client):
    client.get("/editor")
    saved = SMALL.replace('"small"', "“small”").replace("\n", "\r\n").encode("utf-16")
    token = {"_csrf": client.cookies["proeza_csrf"]}
    page = client.post("/editor/open", data=token, files={"file": ("a.txt", saved)}).text
    assert read_file(Form(page).fields["text"]) == read_file(SMALL)


@pytest.mark.parametrize("word", [packed(SMALL)[:-9], packed(" " * 10**7), "~é"], ids=len)
def test_a_link_that_is_cut_or_too_large_is_refused(client, word):
    client.get("/editor")
    reply = client.post(
        "/editor/shared", data={"_csrf": client.cookies["proeza_csrf"], "packed": word}
    )
    assert reply.status_code == 400
    assert "no whole game" in reply.text


def test_each_ready_game_is_offered(client):
    page = client.get("/editor").text
    assert all(f"/editor/game?from={key}" in page for key in ready_games())


def test_a_campaigns_game_is_its_narrators_to_edit(host, server):
    campaign = host.create("Small", read_game(SMALL))
    path, cookie = f"/c/{campaign.id}/editor", f"proeza_link_{campaign.id}"
    server.cookies[cookie] = issue_link(campaign, "spectator")[1]
    assert server.get(path).status_code == 403
    server.cookies[cookie] = issue_link(campaign, "narrator")[1]
    editor = Editor(server, SMALL, path=path).do("open game")
    assert "has changed since" not in editor.do("open use", name_en="Mine").page
    editor.do("open game")
    campaign.do("set-game", definition=SMALL.replace("1d6", "1d8"))
    assert "has changed since" in editor.do("open use").page


def test_a_file_with_too_many_examples_opens_to_be_mended(client):
    steps = "".join(f'steps.s{n} = "{"1+" * 400}1"\n' for n in range(5))
    text = SMALL.replace("outcomes =", steps + "outcomes =") + "[[throws.a.examples]]\n" * 200
    client.get("/editor")
    token = {"_csrf": client.cookies["proeza_csrf"]}
    reply = client.post("/editor/open", data=token, files={"file": ("a.toml", text.encode())})
    assert (reply.status_code, Form(reply.text).fields["text"]) == (200, text)
    assert "too many examples" in reply.text


def test_a_new_outcome_is_no_mistake(client):
    editor = Editor(client, SMALL, "pt").do("add throw-0 outcome")
    assert editor.error_at("when") == ""
    assert len(read_game(editor.text).throws[0].info.outcomes) == 3


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("7-9", "total &gt;= 7 e total &lt;= 9"), ("total = 7 ou 8", "total = 7 ou total = 8")],
)
def test_a_band_typed_as_in_a_rulebook_is_offered_as_a_formula(client, typed, meant):
    editor = Editor(client, SMALL, "pt").do("open throw-0-outcome-0").do("preview", when=typed)
    assert meant in editor.error_at("when")


def test_formulas_are_shown_in_the_words_of_the_form(client):
    editor = Editor(client, LEAGUE, "es").do("open throw-1-closing-0")
    assert editor.box("formula") == "max(0, total - oponente.total)"
    assert editor.do("open throw-0-step-1").box("formula").startswith("natural > 1 y natural")
    assert editor.do("open rules").text == LEAGUE


def test_every_part_of_a_game_with_effects_opens_and_a_new_one_is_valid(client):
    editor, opened, waiting = Editor(client, LEAGUE, "pt"), set(), ["open rules", "open sheet"]
    additions = set()
    while waiting:
        opened.add(action := waiting.pop())
        buttons = editor.do(action).form.buttons
        waiting += (
            {each for each in buttons if each.startswith(("open", "show"))} - opened - {*waiting}
        )
        additions |= {each for each in buttons if each.startswith("add")}
    assert {"open throw-0-effect-4", "open condition-2", "open weapon-0"} <= opened
    assert editor.text == LEAGUE
    for action in sorted(additions):
        text = Editor(client, LEAGUE, "pt").do(action).text
        assert read_game(text).definition != LEAGUE, action
