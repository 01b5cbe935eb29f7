"""Views in words, for the doors. These read only the view, so they can give away no secret."""

from proeza.campaign.calls.words import ORIGINS, call_report, call_title, seat_name
from proeza.campaign.scene.events import clock_words
from proeza.campaign.views.summaries import character_report, overview_report, places_report

__all__ = [
    "ORIGINS",
    "call_report",
    "call_title",
    "character_report",
    "clock_words",
    "overview_report",
    "places_report",
    "seat_name",
]
