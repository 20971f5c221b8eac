"""Stored runs: their list, a run's matrix, a cell's detail, and the same as JSON."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.runs import api, detail, listing, matrix, pushing

FEATURE = Feature(
    routes=[
        listing.runs_page,
        matrix.run_page,
        matrix.report_file,
        detail.cell_detail,
        pushing.receive_run,
        *api.ROUTES,
    ],
    nav=[NavEntry("Runs", "/runs", key="r", order=10, covers=["/compare"])],
)
