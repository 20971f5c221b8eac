"""Datasets: their versions, cases and differences, and adding to one."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.datasets import adding, reading

FEATURE = Feature(routes=[*reading.ROUTES, *adding.ROUTES], nav=[NavEntry("Datasets", "/datasets", key="d", order=40)])
