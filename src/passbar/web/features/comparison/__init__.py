"""What changed between two runs, or between two columns."""

from passbar.web.feature import Feature
from passbar.web.features.comparison.routes import choose_runs, comparison_json, comparison_page

FEATURE = Feature(routes=[choose_runs, comparison_page, comparison_json])
