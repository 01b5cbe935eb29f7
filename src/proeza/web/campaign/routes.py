"""Every campaign page's route."""

from proeza.web.campaign import entrance, log, play

ROUTES = (
    *entrance.ROUTES,
    *play.ROUTES,
    *log.ROUTES,
)
