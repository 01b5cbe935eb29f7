"""Every campaign page's route."""

from proeza.web.campaign import (
    advice,
    again,
    calling,
    data,
    entrance,
    game,
    game_editor,
    imports,
    links,
    rules,
    sheets,
)
from proeza.web.campaign.forum import posts, rounds, turn
from proeza.web.campaign.play import log, page, stream
from proeza.web.campaign.table import page as table

ROUTES = (
    *entrance.ROUTES,
    *page.ROUTES,
    *stream.ROUTES,
    *log.ROUTES,
    *turn.ROUTES,
    *posts.ROUTES,
    *rounds.ROUTES,
    *again.ROUTES,
    *calling.ROUTES,
    *advice.ROUTES,
    *table.ROUTES,
    *sheets.ROUTES,
    *imports.ROUTES,
    *rules.ROUTES,
    *game.ROUTES,
    *game_editor.ROUTES,
    *links.ROUTES,
    *data.ROUTES,
)
