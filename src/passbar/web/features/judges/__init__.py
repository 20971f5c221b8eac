"""Judges: whether each agrees with people, where it does not, and its state beside its verdicts."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.judges import marks, routes

FEATURE = Feature(
    routes=routes.ROUTES,
    nav=[NavEntry("Judges", "/judges", key="u", order=45)],
    run_header=marks.run_header,
    cell_detail=marks.cell_detail,
)
