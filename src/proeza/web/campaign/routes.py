"""Every campaign page's route."""

from proeza.web.campaign import (
    advising,
    calling,
    entrance,
    forum,
    forum_dice,
    links,
    log,
    play,
    records,
    rules,
    sheets,
    table,
)

ROUTES = (
    *entrance.ROUTES,
    *play.ROUTES,
    *log.ROUTES,
    *forum.ROUTES,
    *forum_dice.ROUTES,
    *calling.ROUTES,
    *advising.ROUTES,
    *table.ROUTES,
    *sheets.ROUTES,
    *rules.ROUTES,
    *links.ROUTES,
    *records.ROUTES,
)
