"""No page grows with the campaign, and paging loses nothing."""

import html
import re
from urllib.parse import urljoin

from tests.campaign.tables import acoes_table, aedos_table
from tests.web import test_pages
from tests.web.test_pages import join

host, web = test_pages.host, test_pages.web


def pages(client, address, onward):
    """The text of a page and of each that follows it by the link with these words."""
    text = client.get(address).text
    link = re.search(rf'href="([^"]+)">{onward}</a>', text)
    following = link and urljoin(address, html.unescape(link[1]))
    return [text, *(pages(client, following, onward) if link else ())]


def found(pattern, texts):
    return [re.findall(pattern, text) for text in texts]


def test_calls_are_paged_and_a_players_own_come_first(host, web):
    campaign = acoes_table(host)
    for name in ["Alfredo"] * 44 + ["Ana"]:
        campaign.throw("test", character=name, attribute="Destreza", nd=9, call=True)
    texts = pages(web, join(web, campaign, "narrator") + "/waiting", "More")
    shown = [sorted(map(int, own)) for own in found(r'<li id="call-(\d+)"', texts)]
    assert shown == [list(range(n, min(n + 20, 48))) for n in (3, 23, 43)]
    for _roll in range(40):
        campaign.throw("roll", notation="d6")
    assert "All that waits" in web.get(f"/c/{campaign.id}").text
    assert "Roll for Ana" in web.get(join(web, campaign, "player", "Ana")).text


def test_proposals_are_paged(host, web):
    campaign = acoes_table(host)
    for name in ["Ana"] * 15 + ["Alfredo"] * 10:
        campaign.do("propose", character=name, action="Trepar")
    texts = pages(web, join(web, campaign, "narrator") + "/waiting", "More")
    first, second = found(r'id="proposal-(\d+)"', texts)
    assert (len(first), sorted(map(int, first + second))) == (20, list(range(3, 28)))


def test_maps_are_paged_and_list_the_characters_once(host, web):
    campaign = aedos_table(host)
    before = len(campaign.places())
    campaign.import_map(
        "Valle", "\n".join(["Place,Dice", *(f"P{n},1d6" for n in range(70))]).encode()
    )
    maps = f"{join(web, campaign, 'narrator')}/maps"
    first, second = found("<strong>(.+?)</strong>", pages(web, maps, "More places"))
    assert (len(first), len({*first, *second})) == (50, before + 70)
    text = web.get(maps, params={"after": 50, "map": "Valle", "place": second[0]}).text
    assert text.count('<option value="Iria"') == 1
    assert f'name="place" value="{second[0]}"' in text
