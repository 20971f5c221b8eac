"""Numbers as every report prints them."""

import time

from passbar.core.intervals import Rate
from passbar.core.results import ColumnSummary


def percent(share: float) -> str:
    """Never rounds to 100% or 0% unless it is."""
    whole = round(share * 100)
    if (whole == 100 and share < 1) or (whole == 0 and share > 0):
        return f"{min(max(share * 100, 0.1), 99.9):.1f}%"
    return f"{whole}%"


def interval(rate: Rate) -> str:
    return f"{percent(rate.low).rstrip('%')}–{percent(rate.high)}"


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:,.2f}" if amount >= 1 else f"${amount:.4f}" if amount else "$0"


def duration(milliseconds: float) -> str:
    if milliseconds < 1:
        return "<1 ms"
    if milliseconds < 1000:
        return f"{milliseconds:.0f} ms"
    seconds = milliseconds / 1000
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds // 60:.0f} min {seconds % 60:.0f} s"


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def column_cost(column: ColumnSummary) -> str:
    """Says how many replies it covers when the cost of some is unknown."""
    if not column.priced:
        return "unknown"
    return dollars(column.cost) + (f" for {column.priced:,}" if column.priced < column.answered else "")


def metric_sum(column: ColumnSummary, name: str) -> str:
    """With the number of results that it covers. A result can add more than 1, so that is no denominator."""
    if name not in column.named_counts:
        return "-"
    total = column.named_sums[name]
    return (f"{total:,.0f}" if abs(total) >= 1000 else f"{total:.4g}") + f" (n={column.named_counts[name]:,})"


def short_names(names: list[str]) -> list[str]:
    """Column names without their vendor prefix, as long as they stay distinct."""
    short = []
    for name in names:
        vendor, _, rest = name.partition(":")
        is_model = rest and not rest.startswith(("//", " ")) and " " not in vendor
        short.append(rest.removeprefix("chat:").removeprefix("messages:") if is_model else name.removeprefix("file://"))
    return short if len(set(short)) == len(short) else names
