"""Signing in, the guard on every route, and the pages for users, tokens and activity."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.accounts import own, team
from passbar.web.features.accounts.guard import Guard

FEATURE = Feature(
    routes=[*own.ROUTES, *team.ROUTES],
    nav=[NavEntry("Team", "/team", key="u", order=90, needs_account=True)],
    middleware=[Guard],
    top_bar=own.top_bar,
)
