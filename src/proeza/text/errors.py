"""The one exception that Proeza raises on purpose."""

from typing import Any, Literal

from proeza.text.languages import Language
from proeza.text.messages import Message, formula

ErrorCode = Literal[
    # What was typed
    "usage",
    "missing_term",
    "unknown_term",
    "invalid_value",
    "unknown_name",
    "ambiguous_name",
    "invalid_faces",
    "invalid_notation",
    "ambiguous_notation",
    "limit_exceeded",
    "too_costly",
    # Files
    "unreadable_file",
    "invalid_file",
    "invalid_rules",
    # Play
    "rule_forbids",
    "not_found",
    "already_exists",
    "already_answered",
    "wrong_state",
    "key_reused",
    # Access
    "unauthorized",
    "forbidden",
    "too_large",
    "rate_limited",
    # Faults outside the input
    "verification_failed",
    "storage_failure",
    "newer_format",
    "missing_extra",
    "service_failure",
]

_FAULTS: frozenset[ErrorCode] = frozenset(
    {"verification_failed", "storage_failure", "newer_format", "missing_extra", "service_failure"}
)


# Not a ValueError: msgspec would catch that and reword it in English.
class ProezaError(Exception):
    """A refusal or a fault, with a stable `code` and a message in any of the languages.

    `field` names the term at fault and `position` counts characters from 1, where they apply.
    `suggestions` are the whole texts that may have been meant, the likeliest first.
    """

    def __init__(
        self,
        code: ErrorCode,
        message: Message,
        field: str | None = None,
        position: int | None = None,
        suggestions: tuple[str, ...] = (),
    ) -> None:
        super().__init__(code, message, field, position)
        self.code = code
        self.message = message
        self.field = field
        self.position = position
        self.suggestions = suggestions

    def __str__(self) -> str:
        return self.message.text()

    @property
    def suggestion(self) -> str | None:
        """The likeliest text to send in place of the refused one."""
        return next(iter(self.suggestions), None)

    @property
    def is_fault(self) -> bool:
        """Whether the cause lies outside what the user gave."""
        return self.code in _FAULTS

    def at(self, place: Message | str, field: str | None = None) -> "ProezaError":
        """The same error, saying where it happened: in a term, a row or a file."""
        message = formula("{place}: {message}", place=place, message=self.message)
        return ProezaError(self.code, message, field or self.field, self.position, self.suggestions)

    def data(self, language: Language = "en") -> dict[str, Any]:
        """The error as JSON."""
        error = {
            "code": self.code,
            "message": self.message.text(language),
            "field": self.field,
            "position": self.position,
            "suggestion": self.suggestion,
            "suggestions": list(self.suggestions) if self.suggestions[1:] else None,
        }
        return {"error": {key: value for key, value in error.items() if value is not None}}
