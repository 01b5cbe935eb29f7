"""The JSON Schemas of the API's replies, by name."""

from typing import Any, get_args

from proeza.campaign.calls.call import Status
from proeza.campaign.log.events import Origin
from proeza.campaign.views.viewer import Role
from proeza.text import ErrorCode

Json = dict[str, Any]

TEXT: Json = {"type": "string"}
WHOLE: Json = {"type": "integer"}
FLAG: Json = {"type": "boolean"}
TABLE: Json = {"type": "object"}


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def many(item: Json) -> Json:
    return {"type": "array", "items": item}


def maybe(shape: Json) -> Json:
    return {"anyOf": [shape, {"type": "null"}]}


def record(optional: Json | None = None, /, **required: Json) -> Json:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


def _one_of(words: object) -> Json:
    return {"type": "string", "enum": list(get_args(words))}


def _told(shape: Json, description: str) -> Json:
    return shape | {"description": description}


_RULING = {"terms": TABLE, "faces": many(WHOLE), "outcome": TEXT}
_CHANCES = {
    "odds": _told({"type": "object", "additionalProperties": TEXT}, "Reduced fractions."),
    "mean": TEXT,
}
_CALL = {
    "throw": TEXT,
    "call": _told(WHOLE, "The entry that made the call."),
    "call_hash": TEXT,
    "status": _one_of(Status),
    "hidden": FLAG,
    "blind": FLAG,
    "keeps_numbers": _told(FLAG, "Whether a non-player character's numbers are secret in it."),
    "action": TEXT,
    "trait": TEXT,
    "remark": maybe(TEXT),
    "description": _told(TEXT, "The narrator's own words for what came of it."),
    "seats": many(ref("Seat")),
    "rulings": _told(many(TEXT), "What the narrator may still decide, for `publish`."),
    "retry_of": maybe(WHOLE),
    "overridden": FLAG,
    "rolled_first": FLAG,
    "revealed_in": maybe(WHOLE),
    "voided_in": maybe(WHOLE),
    "voided_dice": _told(WHOLE, "How many answers to it were voided."),
    "voided_throws": _told(WHOLE, "How many such throws were rolled and voided just before."),
    "now": _told(record(status=_one_of(Status), outcome=maybe(TEXT)), "How it stands today."),
}

SHAPES: dict[str, Json] = {
    "Error": record(
        error=record(
            {"field": TEXT, "position": WHOLE, "suggestion": TEXT, "suggestions": many(TEXT)},
            code=_one_of(ErrorCode),
            message=TEXT,
        )
    ),
    "Answer": _told(
        record(_RULING | _CHANCES, throw=TEXT, terms=TABLE),
        "A ruling or its odds, with the throw's own keys as on the command line.",
    ),
    "Odds": record({"mean": TEXT}, throw=TEXT, terms=TABLE, odds=_CHANCES["odds"]),
    "Seat": record(
        seat=WHOLE,
        character=maybe(WHOLE),
        name=TEXT,
        state={"type": "string", "enum": ["waiting", "rolled", "dropped", "absent"]},
        declared=many(TEXT),
        entry=maybe(WHOLE),
        dice=maybe(record(faces=many(WHOLE), sides=many(WHOLE))),
        origin=maybe(_one_of(Origin)),
        address=TEXT,
        from_forum=FLAG,
        commitment=maybe(TEXT),
        proof=maybe(record(commitment=TEXT, secret=TEXT, nonce=TEXT, narrowed=many(TABLE))),
        carried=maybe(record(what=TEXT, call=WHOLE, face=WHOLE)),
        may_answer=FLAG,
        offers=many(TEXT),
        compelled=many(TEXT),
    ),
    "Call": _told(
        record(_RULING, **_CALL),
        "The terms and the throw's own keys are there only for a viewer who may see them.",
    ),
    "Entry": _told(
        record(
            _CALL | _RULING | {"calls": many(ref("Call"))},
            entry=WHOLE,
            receipt=TEXT,
            time=TEXT,
            session=WHOLE,
            round=WHOLE,
            events=many(TEXT),
            void=FLAG,
            page=_told(TEXT, "The path of the entry's public page."),
        ),
        "An entry about one call has that call's keys as its own.",
    ),
    "Written": record(
        entries=many(ref("Entry")),
        notices=many(TEXT),
        repeated=_told(FLAG, "Whether the key had been used, so that nothing was done again."),
    ),
    "Character": _told(
        record(
            id=WHOLE,
            name=TEXT,
            player=TEXT,
            npc=FLAG,
            level=maybe(WHOLE),
            retired=FLAG,
            spent=many(TEXT),
            lost_actions=WHOLE,
            forum_names=many(TEXT),
            tracked=many(ref("Tracked")),
            belongings={"type": "object", "additionalProperties": WHOLE},
            notes=many(record(entry=WHOLE, text=TEXT, secret=FLAG)),
            saved_rolls=many(ref("SavedRoll")),
        )
        | {"additionalProperties": {"type": "object"}},
        "Each section of the game's sheet, such as `attributes`, has its own key.",
    ),
    "Place": record(
        map=TEXT,
        name=TEXT,
        terms=TABLE,
        secret=FLAG,
        found=many(record(entry=WHOLE, outcome=TEXT, what=TEXT, finder=TEXT, taken=FLAG)),
        guard=_told(TEXT, "For the narrator, the modifiers of a throw that must succeed first."),
        passed_in=_told(maybe(WHOLE), "The call that did, while its find is still to be counted."),
    ),
    "SavedRoll": record(name=TEXT, notation=TEXT, secret=FLAG),
    "Tracked": record(section=TEXT, name=TEXT, value=WHOLE, maximum=maybe(WHOLE)),
    "Scene": record(
        entry=WHOLE,
        members=many(
            record(
                character=WHOLE,
                name=TEXT,
                has_turn=FLAG,
                acted=FLAG,
                tracked=many(ref("Tracked")),
                lost_actions=WHOLE,
            )
        ),
    ),
    "Game": record(
        {"version": _told(WHOLE, "In a campaign, the entry that holds the file.")},
        key=TEXT,
        name=TEXT,
        definition=_told(maybe(TEXT), "The text of its file. A built-in game has none."),
        throws=many(
            record(
                name=TEXT,
                title=TEXT,
                outcomes={"type": "object", "additionalProperties": TEXT},
                options=_told(TABLE, "The JSON Schema of the throw's body."),
            )
        ),
    ),
    "Listed": record(id=TEXT, name=TEXT, system=TEXT),
    "Overview": record(
        id=TEXT,
        name=TEXT,
        system=TEXT,
        session=WHOLE,
        round=WHOLE,
        last_round=FLAG,
        rules=TABLE,
        players_enter_faces=FLAG,
        shows_npc_numbers=FLAG,
        entries=WHOLE,
        receipt=TEXT,
        characters=many(ref("Character")),
        calls=many(ref("Call")),
        proposals=many(record(entry=WHOLE, character=WHOLE, name=TEXT, action=TEXT, trait=TEXT)),
        scene=maybe(ref("Scene")),
        saved_rolls=many(ref("SavedRoll")),
    ),
    "Holder": record(campaign=ref("Listed"), role=_one_of(Role), characters=many(WHOLE)),
    "Link": record(id=WHOLE, role=_one_of(Role), characters=many(WHOLE), created=TEXT),
    "NewLink": _told(
        {"allOf": [ref("Link"), record(token=TEXT, url=TEXT)]}, "The token cannot be had again."
    ),
}
