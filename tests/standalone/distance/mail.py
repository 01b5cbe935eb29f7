"""Python's side of play at a distance, driven as the scripts drive it, with nothing encrypted."""

import json
import secrets
from urllib.parse import urlencode

from litestar.testing import TestClient

from proeza.service.access import issue_link
from proeza.service.distance import invitations
from proeza.standalone.distance.routes import ROUTES
from proeza.web.app import create_app
from proeza.web.settings import Limits, Settings
from tests.web.test_pages import SCRIPT, prepared


def device(referee):
    limits = Limits(requests_per_minute=10**9)
    games = tuple(referee.games.values())
    settings = Settings(games=games, referee=referee, standalone=True, limits=limits)
    return prepared(TestClient(create_app(settings, ROUTES)))


class Hosting:
    """The narrator's script."""

    def __init__(self, client, campaign):
        self.client, self.campaign, self.home = client, campaign, f"/c/{campaign.id}"
        client.cookies.set(f"proeza_link_{campaign.id}", issue_link(campaign, "narrator")[1])
        self._stamps = {}

    @property
    def table(self):
        return invitations.distant_table(self.campaign)

    def invite(self, role="invitation", *names):
        if not self.table:
            invitations.set_addresses(self.campaign, "https://site.test", "relay.test")
        return invitations.invite(self.campaign, role, "en", names)

    def post(self, path, **fields):
        return self.client.post(self.home + path, data=fields, headers=SCRIPT)

    def mail(self, *letters, **more):
        reply = self.client.post(
            f"{self.home}/mail", json={"has_read": True, "letters": letters} | more
        )
        assert reply.status_code == 200, reply.text
        return reply.json()

    def bundles(self):
        """Those that have changed since this was last asked."""
        found = []
        while bundle := self.client.post(f"{self.home}/bundle", json=self._stamps).json()["bundle"]:
            self._stamps[bundle["topic"]] = bundle["stamp"]
            found.append(bundle)
        return found

    def for_guests(self, *published):
        """The text of every part of these that is for anyone but the narrator."""
        parts = (part for each in published for part in each["parts"])
        own = {"secret": self.table.secret}
        return [json.dumps(value, ensure_ascii=False) for to, value in parts if to != own]

    def note(self):
        """What it publishes for its own other devices."""
        parts = self.mail()["update"]["parts"]
        return next(value for to, value in parts if to == {"secret": self.table.secret})


class Friend:
    """A phone's script."""

    def __init__(self, host, link):
        self.host, self.link, self.key, self.number = host, link, secrets.token_hex(32), 0

    def action(self, path, **fields):
        self.number += 1
        return {
            "number": self.number,
            "address": self.host.home + path,
            "body": urlencode(fields),
            "receipt": self.host.campaign.overview().receipt,
        }

    def letter(self, *actions, **more):
        letter = {"link": self.link.secret, "language": "en", "actions": actions}
        return self.key, json.dumps(letter | more)

    def own(self):
        """Its own part of the latest update, if it has one."""
        parts = self.host.mail().get("update", {"parts": ()})["parts"]
        keys = ({"phone": self.key}, {"secret": self.link.secret})
        return next((value for key in keys for to, value in parts if to == key), None)

    def do(self, path, **fields):
        """Sends an action, and gives its outcome."""
        self.host.mail(self.letter(self.action(path, **fields)))
        return self.own()["outcomes"][self.key[:16]][str(self.number)]

    def ask(self, address, body=None):
        (result,) = self.host.mail(self.letter(question={"address": address, "body": body}))[
            "results"
        ]
        return result.get("reply")
