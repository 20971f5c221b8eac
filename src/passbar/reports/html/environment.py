"""The template environment. Everything is escaped unless it is Markup."""

import time
from pathlib import Path

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, StrictUndefined

from passbar.core.text import as_text, excerpt, json_text, plural
from passbar.reports import figures
from passbar.reports.html import charts, matrix
from passbar.reports.run_facts import FEW_CASES, run_title

STATIC = Path(__file__).with_name("static")


def ago(seconds: float) -> str:
    minutes = int(time.time() - seconds) // 60
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    if minutes < 24 * 60:
        return f"{minutes // 60} h ago"
    return f"{plural(minutes // 1440, 'day')} ago" if minutes < 7 * 1440 else figures.local_time(seconds)[:10]


_FILTERS = (
    ago, as_text, excerpt, json_text, plural, run_title,
    figures.percent, figures.interval, figures.dollars, figures.duration, figures.local_time,
    figures.column_cost, figures.metric_sum, matrix.headings, matrix.preview, matrix.readable, matrix.messages_of,
)  # fmt: skip


def make_environment(*loaders: BaseLoader) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), *loaders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS} | {"number": "{:,}".format}
    environment.globals |= {"chart_layout": charts, "FEW_CASES": FEW_CASES, "zip": zip}
    return environment
