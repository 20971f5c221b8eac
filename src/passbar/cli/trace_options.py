"""The options that select traces, for every command that reads them."""

from typing import Any

import click

from passbar.cli.common import with_options
from passbar.core.traces import TraceFilter
from passbar.store.database import Store
from passbar.traces.filtering import parse_filter

_NAMES = (
    "search", "feedback", "error", "since", "until", "project", "model", "session", "user",
    "min_latency", "min_cost", "score", "outcome", "sample", "seed",
)  # fmt: skip

trace_filter_options = with_options(
    click.option("--search", metavar="WORDS", help='Words in the conversation. "Quoted words" must be adjacent.'),
    click.option("--feedback", type=click.Choice(["negative", "positive", "any", "none"]), help="What users said."),
    click.option("--error/--no-error", default=None, help="Only traces that failed, or only those that did not."),
    click.option("--since", metavar="TIME", help="An age such as 7d or 12h, or a date."),
    click.option("--until", metavar="TIME", help="An age or a date."),
    click.option("--project", multiple=True, metavar="NAME", help="The app's service name."),
    click.option("--model", metavar="NAME", help="A model's name, or its start."),
    click.option("--session", metavar="ID", help="One conversation."),
    click.option("--user", metavar="ID", help="One user of the app."),
    click.option("--min-latency", metavar="TIME", help="At least this slow, as 800ms or 2s."),
    click.option("--min-cost", metavar="DOLLARS", help="At least this costly."),
    click.option("--score", metavar="NAME", help="Has a score or label of this name."),
    click.option("--outcome", type=click.Choice(["pass", "fail", "error"]), help="Of --score, or of any score."),
    click.option("--sample", type=click.IntRange(1), metavar="N", help="Draw N of the matching traces at random."),
    click.option("--seed", type=int, help="The same seed draws the same sample. Default: 0."),
)


def take_trace_filter(store: Store, options: dict[str, Any]) -> TraceFilter:
    """Move the values of `trace_filter_options` out of `options`, into a filter."""
    return parse_filter(store, {name: options.pop(name) for name in _NAMES})
