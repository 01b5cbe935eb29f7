"""Checking each call and each of its steps: the terms, the dice, what is spent, and the ruling."""

import re

from proeza.campaign.calls.call import Call, Declared
from proeza.campaign.calls.ruling import Ruling, without_dropped
from proeza.campaign.calls.spending import carried_by
from proeza.campaign.calls.stored_terms import open_terms
from proeza.campaign.conditions.active import conditions_of, sees_every_condition, under
from proeza.campaign.effects.costs import unpaid
from proeza.campaign.handler import EntryScope
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import hashed, held
from proeza.campaign.log.proved_dice import ProvedDice
from proeza.campaign.log.values import ProofSecret, RolledDice
from proeza.campaign.rolls.values import PlainRoll, follows_from
from proeza.campaign.state.lookups import basis_of, call_text
from proeza.campaign.verify.findings import Audit, wrong
from proeza.rules.free_roll import FreeRoll
from proeza.rules.throw import AnyThrow, declarations
from proeza.sheets.numbers import sheet_numbers
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, quoted

_ = Catalogue(__name__)

_TOTALS = re.compile(r"-?[0-9]+(, -?[0-9]+)*")
_NOT_FROM_SECRET = _("Its faces do not come from its secret and nonce.")


class CallChecks:
    """What this copy of the log keeps sealed cannot be checked, and is only counted."""

    def __init__(self, scope: EntryScope, audit: Audit) -> None:
        self._state, self._unseal, self._audit = scope.state, scope.unseal, audit

    def _ruling(self, call: Call) -> Ruling | None:
        if call.number not in self._audit.ready:
            self._audit.ready[call.number] = self._state.ruling(call, self._unseal)
        return self._audit.ready[call.number]

    def called(self, call: Call) -> None:
        called, audit, head = call.called, self._audit, self._state.head
        self._state.kind_of(called)  # which refuses an unknown throw or a newer edition
        if (called.rules, called.game) != (head.rules_entry, head.game):
            raise wrong(_("It is not under the rules in force."))
        if called.edition < audit.edition:
            raise wrong(_("It goes back to an earlier edition of the rules."))
        characters = [seat.character for seat in called.seats if seat.character is not None]
        if len(set(characters)) != len(characters):
            raise wrong(_("A character takes only one seat."))
        audit.edition = called.edition
        audit.overrides += called.overridden
        if (ruling := self._ruling(call)) is None:
            audit.sealed += 1
            return
        if ruling.frozen.seats != len(called.seats):
            raise wrong(_("Its seats do not fit its terms."))
        if called.open_terms is not None:
            terms = held(called.terms, dict, self._unseal) or {}
            if called.open_terms != open_terms(type(ruling.frozen), terms, called.secret_sides):
                raise wrong(_("The terms that it shows are not those that it sealed."))
        if ruling.frozen.info.has_effects and not called.overridden:
            own = called.sides[0], None
            if why := unpaid(self._state, ruling.frozen, own, self._unseal, (1,)):
                raise wrong(_("{objection} The log shows no override.", objection=why))
        if called.retry is None and isinstance(ruling.frozen, FreeRoll):
            self._check_named_values(call, ruling.frozen)
        elif called.retry is None:
            self._check_sheets(call, ruling.frozen)
        else:
            self._check_retry(ruling, self._state.call(called.retry))

    def _check_sheets(self, call: Call, throw: AnyThrow) -> None:
        """A named trait must have its value. With none named, the narrator may give any number."""
        text = call_text(call.called.about, self._unseal)
        off_sheet = False
        for seat, value in zip(call.seats, throw.sheet_values(), strict=False):
            if seat.character is None:
                continue
            sheet = self._sheet(seat.character)
            sections = sheet.sections.values() if sheet else ()
            if sheet and seat.index == 0 and text.trait:
                if not any(section.get(text.trait) == value for section in sections):
                    why = _(
                        "It uses {trait} {value}, which the sheet of {name} did not have.",
                        trait=text.trait,
                        value=value,
                        name=sheet.name,
                    )
                    raise wrong(why)
            elif sheet:
                off_sheet |= not any(value in section.values() for section in sections)
        if off_sheet:
            self._audit.note_off_sheet(call.number)

    def _sheet(self, number: int) -> Sheet | None:
        """The sheet as it is played, if this copy of the log has all that bears on it."""
        character, known = self._state.character(number), self._audit.sheets
        if number not in known or known[number][0] != character.sheet:
            known[number] = character.sheet, self._unseal(character.sheet, Sheet)
        sheet = known[number][1]
        if sheet is None or not sees_every_condition(self._state, character, self._unseal):
            return None
        return under(self._state, sheet, conditions_of(self._state, character, self._unseal))

    def _check_named_values(self, call: Call, throw: FreeRoll) -> None:
        """A free roll that says it used a sheet's values must have the numbers that they give."""
        state, character = self._state, call.seats[0].character
        basis = basis_of(call.called, self._unseal).words
        if basis and character and (sheet := self._sheet(character)):
            numbers = sheet_numbers(sheet, state.game.layout, state.rules())
            if not follows_from(PlainRoll(throw.notation, basis), numbers):
                self._audit.note_off_sheet(call.number)

    def _check_retry(self, retry: Ruling, first: Call) -> None:
        why = _("It is another try, but not on the terms of the first.")
        again, whose = retry.call.called, [seat.character for seat in retry.call.seats]
        if (first.called.throw, first.called.game) != (again.throw, again.game):
            raise wrong(why)
        if whose != [seat.character for seat in first.seated]:
            raise wrong(why)
        if earlier := self._state.ruling(first, self._unseal):
            throw = without_dropped(earlier.frozen, first).within_limits(retry.rules)
            eased = throw.easing_left(retry.rules) - retry.frozen.easing_left(retry.rules)
            if not (eased >= 0 and throw.eased_by(eased).options() == retry.frozen.options()):
                raise wrong(why)

    def answered(self, call: Call, answer: e.Answered) -> None:
        self._check_dice(call, answer)
        if not answer.extra:
            self._check_spending(call, answer)
            self._audit.unproved_dice += answer.origin != "proved"
            self._audit.overrides += answer.overridden and not call.overridden

    def revealed(self, call: Call, revealed: e.Revealed) -> None:
        if self._ruling(call) is None or set(revealed.seals) != set(call.secrets()):
            raise wrong(_("It does not reveal the terms that were sealed."))

    def _check_dice(self, call: Call, answer: e.Answered) -> None:
        """What can be told of an answer before its call is ruled, which it may never be."""
        dice = held(answer.dice, RolledDice, self._unseal)
        if dice is not None:
            drawn = zip(dice.faces, dice.sides, strict=True)
            possible = all(1 <= face <= sides if sides else abs(face) <= 1 for face, sides in drawn)
            if not possible:
                raise wrong(_("It has a face that its die cannot show."))
        if answer.origin != "proved":
            if answer.secret or answer.nonce or answer.narrowed or answer.proof or answer.ahead:
                raise wrong(_NOT_FROM_SECRET)
        elif answer.proof is None:
            self._check_proof(call, answer, answer, dice)
        elif opened := self._unseal(answer.proof, ProofSecret):
            self._check_proof(call, answer, opened, dice)
        elif dice is not None or self._ruling(call) is not None:
            raise wrong(_NOT_FROM_SECRET)

    def _check_proof(
        self,
        call: Call,
        answer: e.Answered,
        opened: e.Answered | ProofSecret,
        said: RolledDice | None,
    ) -> None:
        seat, secret = call.open_seat(answer.seat), bytes.fromhex(opened.secret or "")
        if hashed(secret) != seat.commitment:
            raise wrong(_("Its secret is not the one that was promised."))
        call_hash = "" if answer.ahead else call.hash
        dice = ProvedDice(secret, call_hash, answer.seat, answer.nonce or "")
        if ruling := self._ruling(call):
            holds = ruling.draw(seat, Declared(answer.declared, answer.carried), dice) == said
        else:
            holds = said is not None and dice.again(said.sides, opened.narrowed) == said.faces
        if not (holds and tuple(dice.narrowed) == opened.narrowed):
            raise wrong(_NOT_FROM_SECRET)

    def _check_spending(self, call: Call, answer: e.Answered) -> None:
        state, kind = self._state, self._state.kind_of(call.called)
        spends = (*kind.info.spends, *answer.declared)
        if not (spends or answer.carried or declarations(kind, answer.seat)):
            return
        number = call.open_seat(answer.seat).character
        character = None if number is None else state.character(number)
        if call.called.throw == e.BLIND:  # so it is not known which die should go with it
            waiting = state.waiting_dice(character) if character else []
            fits = answer.carried in (None, *waiting)
        else:
            fits = answer.carried == carried_by(state, kind, answer.seat, character)
        if not fits:
            raise wrong(_("It does not use the die that was waiting for it."))
        for what in () if answer.overridden or call.called.overridden else spends:
            status = state.character_status(character)
            if objection := state.game.bookkeeper.objection(what, status, state.rules()):
                why = _("{objection} The log shows no override.", objection=objection)
                raise wrong(why)

    def ruled(self, call: Call, ruled: e.Ruled) -> None:
        if ruled.edition > self._state.game.edition:
            raise e.newer_log()
        info = self._state.kind_of(call.called).info
        if call.waiting and info.seating != "group":
            raise wrong(_("It is ruled without its dice."))
        if (ruling := self._ruling(call)) is None:
            known = ruled.outcome in info.outcomes or (
                not info.outcomes and info.name != e.BLIND and _TOTALS.fullmatch(ruled.outcome)
            )
            why = _("{outcome} is not an outcome of this throw.", outcome=quoted(ruled.outcome))
            if not (known and ruled.remark in (None, *info.remarks)):
                raise wrong(why)
            return
        again = ruling.ruled(ruling.result(ruling.decisions(ruled)), ruled.decisions)
        if again.outcome != ruled.outcome:
            why = _(
                "The rules give {due}, but the log says {said}.",
                due=quoted(again.outcome),
                said=quoted(ruled.outcome),
            )
            raise wrong(why)
        if again != ruled:
            raise wrong(_("What it says of the outcome is not what the rules give."))
        self._audit.rulings += 1
