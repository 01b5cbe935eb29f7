"""A campaign's pages keep up with what others do, and lose nothing that was being typed."""

import re

import pytest
from playwright.sync_api import expect

from proeza.service.access import issue_link, links, revoke_links
from tests.campaign.tables import acoes_table, aedos_table
from tests.waiting import until
from tests.web import playing
from tests.web.playing import (
    NAMES,
    answer,
    chips,
    choose,
    connected,
    go,
    press,
    send,
    settled,
)

pytestmark = pytest.mark.browser
host, site, enter = playing.host, playing.site, playing.enter


def saved(page, button):
    page.click(button)
    expect(page.locator("#alerts")).to_contain_text("Saved.")


def test_sheets_maps_and_rules_follow_the_log(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign, "Iria")
    go(page, "Sheets")
    campaign.do("add", name="Sancho")
    expect(page.locator("#sheets")).to_contain_text("Sancho")
    go(page, "More", "Maps")
    place = campaign.places()[0].name
    expect(page.locator("#maps")).not_to_contain_text(place)
    campaign.do("search", place=place)
    expect(page.locator("#maps")).to_contain_text(place)
    go(page, "More", "Rules")
    campaign.do("allow-faces", allowed=True)
    expect(page.locator("#rules")).to_contain_text("Players may enter faces")


@pytest.mark.parametrize("path", ["", "/sheets", "/rules", "/luck"])
def test_a_revoked_link_stops_showing(host, enter, path):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign, "Iria")
    with page.expect_response(re.compile(r"/(live|changes)\?")):
        page.goto(page.url + path)
    revoke_links(campaign, [link.id for link in links(campaign)])
    expect(page.locator("main")).to_contain_text("was revoked")


def test_deleting_leads_to_the_campaigns_though_the_stream_ends_first(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "More", "Backup")
    expect(page.get_by_label("name to confirm")).to_be_visible()
    connected(page)
    page.evaluate(
        """() => {
          const send = fetch;
          let release;
          const streamEnded = new Promise((resolve) => (release = resolve));
          window.fetch = async (address, options) => {
            const reply = await send(address, options);
            if (reply.status === 401) setTimeout(release, 1000);
            if (address.endsWith("/delete")) await streamEnded;
            return reply;
          };
        }"""
    )
    page.get_by_label("name to confirm").fill(campaign.name)
    press(page, "Delete for good")
    expect(page.locator(".welcome")).to_be_visible()


def test_a_redrawing_keeps_what_is_being_typed(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "More", "Rules")
    page.check("#f-upgrade_ten")
    text = page.input_value("[name=toml]") + "\n# half a thought"
    page.fill("[name=toml]", text)
    page.locator("#allow button").focus()
    campaign.do("set-rules", set={"criticals_double_from": 2})
    expect(page.locator("#f-criticals_double_from")).to_have_value("2")
    expect(page.locator("#f-upgrade_ten")).to_be_checked()
    expect(page.locator("[name=toml]")).to_have_value(text)
    saved(page, "#house .primary")
    expect(page.locator("[name=toml]")).to_have_value(text)
    page.click("#toml button")
    expect(page.locator("#alerts")).to_contain_text("Nothing changed.")
    rules = campaign.overview().rules
    assert (rules.upgrade_ten, rules.criticals_double_from) == (True, 2)


def test_a_sheet_that_is_being_edited_follows_the_log(host, enter):
    campaign = aedos_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "Sheets", "Iria", "Edit")
    page.fill("[name='set.player']", "Uxía")
    campaign.do("edit", character="Iria", set={"level": 7})
    expect(page.locator("[name='set.level']")).to_have_value("7")
    press(page, "Save")
    expect(page.locator("#sheet")).to_contain_text("Played by Uxía")
    assert campaign.character("Iria").sheet.level == 7


def test_an_older_rules_page_changes_only_what_was_changed_on_it(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    page.route("**/changes?*", lambda route: route.abort())
    go(page, "More", "Rules")
    expect(page.locator("#house")).to_be_visible()
    campaign.do("set-rules", set={"upgrade_ten": True, "classes.S": 11})
    page.fill("#f-criticals_double_from", "2")
    typed = re.sub(r'("?Regular"? = )\d+', r"\g<1>12", page.input_value("[name=toml]"))
    page.fill("[name=toml]", typed)
    saved(page, "#house .primary")
    saved(page, "#toml button")
    rules = campaign.overview().rules
    assert (rules.upgrade_ten, rules.criticals_double_from) == (True, 2)
    assert (rules.classes["S"], rules.levels["Regular"]) == (11, 12)


def test_a_new_link_stays_on_the_page_while_others_play(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "More", "Invitations")
    page.get_by_role("button", name="For spectators").dblclick()
    expect(page.locator(".issued")).to_be_visible()
    (roll,) = campaign.throw("roll", notation="d6").entries
    until(lambda: page.evaluate(f"entriesKnown === {roll.number} && !catchingUp"))
    expect(page.locator(".issued")).to_be_visible()
    assert [link.role for link in links(campaign)] == ["narrator", "spectator"]


def test_revoking_asks_first_and_knows_ones_own_link(host, enter):
    campaign = acoes_table(host, next(NAMES))
    issue_link(campaign, "narrator")
    page = enter(campaign)
    go(page, "More", "Invitations")
    own = page.locator("li", has_text="This browser").get_by_role("button")
    own.dblclick()
    expect(page.locator("#confirmation")).to_contain_text("the link that you are using")
    press(page, "Cancel")
    assert len(links(campaign)) == 2
    own.click()
    page.click("#confirmation [value=yes]")
    expect(page.locator("main")).to_contain_text("was revoked")


def test_another_players_link_asks_before_it_takes_over(host, enter):
    campaign = acoes_table(host, next(NAMES))
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, call=True)
    campaign.throw("test", character="Alfredo", attribute="Destreza", nd=9, call=True)
    page = enter(campaign, "Ana")
    other = "/join#" + issue_link(campaign, "player", ["Alfredo"])[1]
    page.goto(other)
    go(page, "Stay as Ana")
    expect(page.locator(".seat")).to_contain_text("Roll for Ana")
    page.goto(other)
    press(page, "Switch to Alfredo")
    expect(page.locator(".seat")).to_contain_text("Roll for Alfredo")


def test_back_and_reload_keep_the_composer_and_leave_its_terms_out_of_the_address(host, enter):
    page = enter(acoes_table(host, next(NAMES)))
    choose(page, "Ana", "Destreza")
    answer(page, "987")
    choose(page, "Hidden")
    shown = ["Ana", "Test", "Destreza", "ND", "Hidden"]
    page.reload()
    expect(chips(page)).to_have_text(shown)
    assert "?" not in page.url
    go(page, "Sheets")
    page.go_back()
    expect(chips(page)).to_have_text(shown)
    send(page, "#roll")
    page.reload()
    settled(page)
    expect(chips(page)).to_have_count(0)


def test_the_next_user_of_a_tab_does_not_get_the_narrators_terms(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign)
    go(page, "More", "Advice")
    choose(page, "Ana", "Destreza", "Bonus…")
    answer(page, "987")
    expect(page.locator(".chosen")).to_contain_text("987")
    cookie = next(c for c in page.context.cookies() if c["name"].endswith(campaign.id))
    page.context.add_cookies([cookie | {"value": issue_link(campaign, "spectator")[1]}])
    page.reload()
    expect(page.locator("#question:not([aria-busy])")).not_to_contain_text("987")


def test_an_answered_call_and_blind_throws_leave_nothing_waiting(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, "Ana")
    campaign.throw("test", character="Ana", attribute="Destreza", nd=9, call=True)
    expect(page.locator("#call-3")).to_contain_text("Roll for Ana")
    campaign.do("answer", call=3, dice=[7])
    campaign.throw("roll", notation="d6", blind=True)
    expect(page.locator(".play")).to_have_count(2)
    expect(page.locator(".waiting, .yours")).to_have_count(0)


@pytest.mark.slow
def test_long_names_scroll_no_page(host, enter):
    name = "W" * 60
    campaign = aedos_table(host, f"{name}{next(NAMES)}")
    campaign.do("add", name=name, set={"Habilidades": f"{name} 3"})
    campaign.import_map(name, f"Place,Dice\n{name},1d6\n".encode())
    campaign.do("search", place=name, character=name)
    campaign.throw("check", character=name, skill=name, difficulty=5, action=name, call=True)
    campaign.do("propose", character=name, action=name, trait=name)
    campaign.do("scene", characters=[name, "Iria"])
    pages = ("sheets", "sheets/4", "history", "advice", "luck", "maps", "rules", "records")
    for page, own in ((enter(campaign), ("scene", "links", "forum")), (enter(campaign, name), ())):
        home = page.url
        page.locator("#composer .option[value*='skill=']").last.click()
        expect(chips(page).last).to_have_text(name)
        for path in (*pages, *own):
            assert page.goto(f"{home}/{path}").ok  # every step is checked for sideways scrolling
        page.goto("/campaigns")
