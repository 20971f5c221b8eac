"""The trace receiver, and the pages that read what it stored."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.traces import api, pages, receiver

FEATURE = Feature(
    routes=[*receiver.ROUTES, *api.ROUTES, *pages.ROUTES],
    nav=[NavEntry("Traces", "/traces", key="t", order=20)],
    lifespan=receiver.lifespan,
)
