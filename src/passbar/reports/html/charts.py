"""Data for the macros in charts.html, and the arithmetic of their axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Point(NamedTuple):
    # None leaves a gap.
    value: float | None
    # Shown on hover, and read aloud.
    title: str = ""
    href: str = ""
    # An interval, drawn as a band.
    low: float | None = None
    high: float | None = None
    # Marks its step with a cross on the axis.
    flagged: bool = False


class Series(NamedTuple):
    """The series of one chart have one point for each step along it."""

    name: str
    points: Sequence[Point]
    # "pass", "fail" or "error". Without it, the series takes the next colour of the palette.
    tone: str = ""


def axis_top(series: Sequence[Series], stacked: bool = False) -> float:
    """A round number that no value is above."""
    steps = zip(*([point.high or point.value or 0 for point in one.points] for one in series), strict=True)
    most: float = max((sum(step) if stacked else max(step) for step in steps), default=0) or 1
    unit = 10.0 ** math.floor(math.log10(most))
    return next(factor * unit for factor in (1, 2, 4, 6, 8, 10) if factor * unit >= most)


def across(index: int, count: int) -> float:
    """The middle of a step, in percent of the width."""
    return round(100 * (index + 0.5) / count, 2)


def down(value: float, top: float) -> float:
    return round(100 - 100 * value / top, 2)


def line_path(points: Sequence[Point], top: float) -> str:
    moves = []
    for index, point in enumerate(points):
        if point.value is not None:
            joined = index > 0 and points[index - 1].value is not None
            moves.append(f"{'L' if joined else 'M'}{across(index, len(points))} {down(point.value, top)}")
    return "".join(moves)


def band_points(points: Sequence[Point], top: float) -> str:
    highs = [(index, point.high) for index, point in enumerate(points) if point.high is not None]
    lows = [(index, point.low) for index, point in enumerate(points) if point.low is not None]
    return " ".join(f"{across(index, len(points))},{down(value, top)}" for index, value in highs + lows[::-1])


def tick(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:g}"
