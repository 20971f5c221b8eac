"""Error analysis, and the criteria that come of it."""

from passbar.web.feature import Feature, NavEntry
from passbar.web.features.labels import analysis, criteria

FEATURE = Feature(routes=[*analysis.ROUTES, *criteria.ROUTES], nav=[NavEntry("Labels", "/labels", key="l", order=35)])
