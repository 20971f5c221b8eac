"""The charts above the list of traces: volume, errors, latency and scores over time."""

import math
import time
from typing import Any
from urllib.parse import urlencode

from passbar.core.intervals import wilson
from passbar.core.traces import TraceFilter
from passbar.reports.figures import duration, interval, percent
from passbar.reports.html.charts import Point, Series
from passbar.store.database import Store
from passbar.store.trace_figures import Period, figures_over_time, time_range

MOST_PERIODS = 36
CHARTED_SCORES = 5
_HOUR, _DAY = 3600, 86400
_WIDTHS = (1, 5, 15, 60, 300, 900, 1800, _HOUR, 3 * _HOUR, 6 * _HOUR, 12 * _HOUR, _DAY, 7 * _DAY)


def _share(label: str, part: int, whole: int, href: str) -> Point:
    if not whole:
        return Point(None)
    rate = wilson(part, whole)
    return Point(rate.value, f"{label}: {part:,} of {whole:,}, {percent(rate.value)} ({interval(rate)})", href)


def chart_data(store: Store, wanted: TraceFilter, query: dict[str, str]) -> dict[str, Any] | None:
    if (reach := time_range(store, wanted)) is None:
        return None
    needed = (reach[1] - reach[0]) / (MOST_PERIODS - 1)
    width = next((width for width in _WIDTHS if width >= needed), math.ceil(needed / _DAY) * _DAY)
    # Periods begin on the local clock's hours and days.
    start = reach[0] - (reach[0] + time.localtime(reach[0]).tm_gmtoff) % min(width, _DAY)
    start = round(start)
    starts = [start + index * width for index in range(int((reach[1] - start) // width) + 1)]
    style = "%b %d" if width >= _DAY else "%b %d, %H:%M" if width >= 60 else "%H:%M:%S"
    labels = [time.strftime(style, time.localtime(moment)) for moment in starts]

    def link(moment: float) -> str:
        ends = (time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(end)) for end in (moment, moment + width))
        return "/traces?" + urlencode(query | dict(zip(("since", "until"), ends, strict=True)))

    found, total = figures_over_time(store, wanted, start, width)
    steps = [(found.get(index, Period()), labels[index], link(moment)) for index, moment in enumerate(starts)]
    charted = sorted(total.scored, key=lambda name: (-total.scored[name], name))[:CHARTED_SCORES]
    return {
        "total": total,
        "ticks": [labels[0], labels[-1]] if len(labels) > 1 else labels,
        "volume": [Series("Traces", [Point(one.traces, f"{at}: {one.traces:,}", href) for one, at, href in steps])],
        "error_rate": wilson(total.errors, max(total.traces, 1)),
        "errors": [Series("Errors", [_share(at, one.errors, one.traces, href) for one, at, href in steps], "fail")],
        "latency": [
            Series(
                "Mean",
                [
                    Point(one.mean_latency_ms, f"{at}: {duration(one.mean_latency_ms)}", href)
                    if one.timed
                    else Point(None)
                    for one, at, href in steps
                ],
            )
        ],
        "passed": (total.passed.total(), total.scored.total()),
        "scores": [
            Series(
                name,
                [_share(f"{name}, {at}", one.passed[name], one.scored[name], href) for one, at, href in steps],
            )
            for name in charted
        ],
    }
