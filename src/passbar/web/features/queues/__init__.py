"""Queues, the page on which people label, and labelling a cell of the matrix."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.queues import inline, labelling, managing, saving

FEATURE = Feature(
    routes=[*managing.ROUTES, *labelling.ROUTES, saving.save_labels, inline.trace_label_page],
    nav=[NavEntry("Queues", "/queues", key="q", order=30)],
    run_header=inline.run_header,
    matrix_cell=inline.matrix_marks,
    cell_detail=inline.cell_form,
    run_assets=["queues/answers.css", "queues/inline.js"],
)
