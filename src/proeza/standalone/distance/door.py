"""The guests' door: whose a letter is, what it may cost, and doing each action once."""

import json
import re
import time
from collections import Counter
from typing import Annotated, TypeAlias
from urllib.parse import parse_qsl, unquote

import msgspec
from msgspec import Meta, Struct

from proeza.campaign.calls.throw import ProofAhead
from proeza.service.campaign import Campaign
from proeza.service.distance.hosts import has_receipt
from proeza.service.distance.invitations import add_link, as_holder, changing, distant_table, today
from proeza.service.distance.record import ActionOutcome, DistantLink, DistantPhone, DistantTable
from proeza.standalone.distance.guest_pages import GuestPages, GuestReply
from proeza.text import Catalogue, Language, ProezaError, language_of
from proeza.web.templating import template_environment

_ = Catalogue(__name__)

#: How many actions a phone may have waiting, and so how many outcomes are kept for it.
MOST_ACTIONS = 10
MOST_PHONES = 8  # of one link
#: What one link may add to the log in a day, in bytes: some 300 attacks.
DAILY_BYTES = 1024 * 1024
#: The seconds of each minute that one link may take, and the least that a request counts for.
SECONDS_A_MINUTE, LEAST_SECONDS = 15.0, 0.25
#: What relays can carry: the characters of a reply, and so about the entries of an export.
LONGEST_REPLY, LONGEST_EXPORT = 600_000, 500
_REDRAWING = 3.0
#: So many spectators can have a language or a mission of their own. The rest follow their link's.
_MOST_SPECTATORS = 3
_LONGEST_REFUSAL = 2000

_Address: TypeAlias = Annotated[str, Meta(pattern="^/[!-~]{0,4000}$")]
_MISSION = re.compile(r"/c/[0-9a-f]+-([0-9]{1,9})(?:/sheets|/history|/waiting)?")
_ANSWER = re.compile(r"/c/[0-9a-f]+(?:-([0-9]{1,9}))?/do/answer")
_TOO_LONG = _("That is too large for the relays. Ask the narrator to send you the file.")


class _Action(Struct, frozen=True):
    """A form that waits on the phone until it is done or refused."""

    number: Annotated[int, Meta(ge=1, lt=2**31)]
    address: _Address
    body: str
    #: Of the last entry that the player had seen. Its hash covers every call's.
    receipt: str


class _Question(Struct, frozen=True):
    """A request that is of use only while the player waits for its reply."""

    address: _Address
    body: str | None = None
    is_fragment: bool = False


class _Letter(Struct, frozen=True):
    """Each has all the actions that wait, so that a lost or a late one changes nothing."""

    #: The secret of the link that the phone opened.
    link: str
    language: Language
    actions: Annotated[list[_Action], Meta(max_length=MOST_ACTIONS)] = []
    question: _Question | None = None


class LetterResult(Struct, omit_defaults=True):
    #: Whether it has actions that must wait, since their sender has had their share of time.
    is_deferred: bool = False
    #: Whether all its actions were done before, so that the phone has missed the news of them.
    is_repeat: bool = False
    reply: GuestReply | None = None


class GuestDoor:
    def __init__(self, campaign: Campaign, pages: GuestPages) -> None:
        self._campaign, self._pages = campaign, pages
        self._minute, self._spent = 0, Counter[int]()

    async def receive(self, phone: str, text: str) -> LetterResult:
        """Act on a letter that this phone signed. One that has no link here is ignored."""
        try:
            letter = msgspec.json.decode(text, type=_Letter)
        except (msgspec.DecodeError, RecursionError):
            return LetterResult()
        table = distant_table(self._campaign)
        if table is None or (link := _link_of(table, phone, letter)) is None:
            return LetterResult()
        done = table.phones[phone].done if phone in table.phones else 0
        actions = [each for each in letter.actions if link.role != "spectator"]
        fresh = sorted({a.number: a for a in actions if a.number > done}.items())
        result = LetterResult(is_repeat=bool(actions and not fresh))
        # Those who play nobody share one allowance, since anyone may come as many of them.
        account = link.id if as_holder(self._campaign, link).viewer.characters else 0
        requests: list[_Action | _Question] = [action for _number, action in fresh]
        requests += [letter.question] if letter.question else []
        for request in requests:
            if not self._has_time(account):
                result.is_deferred = isinstance(request, _Action)
                break
            start = time.monotonic()
            if isinstance(request, _Action):
                await self._act(phone, letter, request)
            else:
                result.reply = await self._answer(phone, letter, request)
            # Another language or mission has every page drawn and sent again.
            least = _REDRAWING if _wishes(request) != (None, None) else LEAST_SECONDS
            self._spent[account] += round(1000 * max(time.monotonic() - start, least))
        return result

    def _has_time(self, account: int) -> bool:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._spent = minute, Counter()
        return self._spent[account] < 1000 * SECONDS_A_MINUTE

    async def _act(self, phone: str, letter: _Letter, action: _Action) -> None:
        """The device stores the action's entries and its outcome together, or neither."""
        try:
            link = self._admit(phone, letter)
        except ProezaError:
            return  # the table is full, as its updates say
        fields, length = dict(parse_qsl(action.body)), self._campaign.length()
        commitment = fields.get("commitment", "")
        promised = commitment if commitment in link.commitments else None
        ahead = ProofAhead(promised, fields["nonce"]) if "nonce" in fields else None
        try:
            if not has_receipt(self._campaign, action.receipt):
                message = _("This was sent before the narrator went back to an earlier backup.")
                raise ProezaError("wrong_state", message)
            reply = await self._fetch(link, _Question(action.address, action.body), ahead=ahead)
        except ProezaError as error:
            reply = _refusal(error, link.language)
        size = self._size_since(length)
        answer = _ANSWER.fullmatch(action.address) if size else None
        mission = self._campaign.entry(length + 1).mission if answer else 0
        with changing(self._campaign) as table:
            own, sender = self._charge(table, link, size), table.phones[phone]
            if answer and mission != int(answer[1] or 0):  # the result shows on that table
                own.mission = mission
            own.commitments = [each for each in own.commitments if each != commitment]
            outcomes = [*sender.outcomes.items(), (action.number, _outcome(reply, fields))]
            sender.done, sender.outcomes = action.number, dict(outcomes[-MOST_ACTIONS:])

    async def _answer(self, phone: str, letter: _Letter, question: _Question) -> GuestReply | None:
        table = distant_table(self._campaign)
        if table is None or (link := _link_of(table, phone, letter)) is None:
            return None
        (language, mission), length = _wishes(question), self._campaign.length()
        watching = sum(each.role == "spectator" and bool(each.phone) for each in table.links)
        if link.role == "spectator" and link.is_for_many and watching >= _MOST_SPECTATORS:
            language = mission = None
        has_wish = language is not None or mission is not None
        try:
            if has_wish or (question.body is not None and link.role != "spectator"):
                link = self._admit(phone, letter)
            reply = await self._fetch(link, question)
        except ProezaError as error:
            return _refusal(error, link.language)
        size = self._size_since(length)
        if reply.status == 200 and (has_wish or size):
            with changing(self._campaign) as table:
                own = self._charge(table, link, size)
                own.language = language or own.language
                own.mission = own.mission if mission is None else mission
        return reply

    async def _fetch(self, link: DistantLink, asked: _Question, **state: object) -> GuestReply:
        day, written = link.written
        if asked.body is not None and day == today(self._campaign) and written >= DAILY_BYTES:
            message = _("You have sent all that one player may in a day. Tell the narrator.")
            raise ProezaError("limit_exceeded", message)
        is_export = "/export" in unquote(asked.address.partition("?")[0])
        if is_export and self._campaign.length() > LONGEST_EXPORT:
            raise ProezaError("too_large", _TOO_LONG)
        reply = await self._pages.fetch(
            as_holder(self._campaign, link),
            link.language,
            asked.address,
            asked.body,
            is_fragment=asked.is_fragment,
            **state,
        )
        if len(reply.text) > LONGEST_REPLY:
            raise ProezaError("too_large", _TOO_LONG)
        return reply

    def _admit(self, phone: str, letter: _Letter) -> DistantLink:
        """The sender's own link. One who came by a link for many gets it now."""
        table = distant_table(self._campaign)
        link = _link_of(table, phone, letter) if table else None
        if table and link and phone in table.phones and table.phones[phone].link == link.id:
            return link
        with changing(self._campaign) as table:
            link = _link_of(table, phone, letter)
            if link is None or sum(p.link == link.id for p in table.phones.values()) >= MOST_PHONES:
                raise ProezaError("limit_exceeded", _("Too many phones have used this link."))
            if link.is_for_many:
                role = "guest" if link.role == "invitation" else link.role
                link = add_link(self._campaign, table, role, letter.language, phone)
            link.language = letter.language
            table.phones.setdefault(phone, DistantPhone(link=link.id)).link = link.id
        return link

    def _size_since(self, length: int) -> int:
        new = range(length + 1, self._campaign.length() + 1)
        return sum(len(self._campaign.proof(number)) for number in new)

    def _charge(self, table: DistantTable, link: DistantLink, size: int) -> DistantLink:
        """Count these bytes against a link, and give it as `table` has it."""
        own, day = next(each for each in table.links if each.id == link.id), today(self._campaign)
        own.written = day, size + (own.written[1] if own.written[0] == day else 0)
        return own


def _link_of(table: DistantTable, phone: str, letter: _Letter) -> DistantLink | None:
    opened = next((link for link in table.links if link.secret == letter.link), None)
    own = next((link for link in table.links if link.phone == phone), None)
    return opened if opened and not opened.is_for_many else own or opened


def _wishes(request: _Action | _Question) -> tuple[Language | None, int | None]:
    """The language that a request for a page asks for, and the mission whose table it is."""
    if request.body is not None:
        return None, None
    path, _mark, query = request.address.partition("?")
    mission = _MISSION.fullmatch(path)
    return language_of(dict(parse_qsl(query)).get("lang", "")), int(mission[1]) if mission else None


def _refusal(error: ProezaError, language: Language) -> GuestReply:
    text = template_environment(language, "").get_template("alert.html").render(error=error)
    return GuestReply(400, {"content-type": "text/html"}, text)


def _outcome(reply: GuestReply, fields: dict[str, str]) -> ActionOutcome:
    is_roll = "nonce" in fields
    if reply.status >= 400:
        refusal = reply.text.strip() if len(reply.text) <= _LONGEST_REFUSAL else ""
        return ActionOutcome(refusal=refusal, is_roll=is_roll)
    said = json.loads(reply.text) if "json" in reply.headers["content-type"] else {}
    return msgspec.convert(said | {"is_roll": is_roll}, ActionOutcome)
