"""Every campaign page's route."""

from proeza.web.campaign import (
    advice,
    commands,
    data,
    entrance,
    entry_page,
    game,
    game_editor,
    imports,
    links,
    maps,
    missions,
    more,
    rules,
    scene,
    sheets,
)
from proeza.web.campaign.forum import posts, turn
from proeza.web.campaign.table import cards, page, stream

ROUTES = tuple(
    route
    for module in (
        *(entrance, page, stream, cards, commands, scene, entry_page, turn, posts, advice),
        *(missions, sheets, imports, maps, more, rules, game, game_editor, data),
    )
    for route in module.ROUTES
)


#: With no server, links are of another kind.
SERVER_ROUTES = links.ROUTES
#: All that a guest of the edition with no server can reach. Each still checks their role.
GUEST_ROUTES = (
    *(page.table, page.tap, commands.command, cards.details, cards.history, cards.waiting),
    *(sheets.sheets, sheets.sheet, sheets.editor, sheets.spreadsheet, sheets.character_file),
    *(imports.blank, maps.maps, more.more, rules.rules, game.download, data.records, data.export),
    *(advice.blank, advice.filled, advice.luck, entry_page.permanent),
)
