"""`eval --dry-run`: what a run would send, where, and at what cost."""

import asyncio

from passbar.cli.common import print_json
from passbar.core.plan import Plan
from passbar.core.text import plural
from passbar.engine.preflight import TYPICAL_OUTPUT_TOKENS, CallEstimate, estimate_calls
from passbar.engine.run import open_cache
from passbar.providers.runtime import Runtime
from passbar.reports.figures import dollars
from passbar.reports.terminal import Terminal, table, text
from passbar.store.database import Store


def print_dry_run(plan: Plan, store: Store, as_json: bool) -> None:
    async def estimate() -> list[CallEstimate]:
        async with Runtime(plan, open_cache(store, plan.environment())) as runtime:
            return await estimate_calls(plan, runtime)

    estimates = asyncio.run(estimate())
    calls, cost = sum(one.calls for one in estimates), sum(one.cost or 0 for one in estimates)
    addresses = sorted({one.address for one in estimates if one.address})
    if as_json:
        totals = {"cells": plan.cell_count(), "calls": calls, "estimated_cost": cost, "addresses": addresses}
        print_json(totals | {"providers": estimates})
        return
    grid = table("Provider", "Role", "Calls", "Cached", "Est. cost", "Address", right=(2, 3, 4))
    for one in estimates:
        price = "unknown" if one.cost is None else dollars(one.cost)
        grid.add_row(
            text(one.provider), one.role, f"{one.calls:,}", f"{one.cached:,}", price, text(one.address or "(local)")
        )
    terminal = Terminal()
    terminal.show(grid)
    terminal.line(
        text(f"Costs assume replies of {TYPICAL_OUTPUT_TOKENS} tokens. The cache may answer judge calls too.", "dim")
    )
    terminal.line()
    unknown = ", plus calls of unknown cost" if any(one.cost is None for one in estimates) else ""
    terminal.line(
        text("Dry run: ", "bold"),
        f"{plural(plan.cell_count(), 'result')} would take {plural(calls, 'call')} and about {dollars(cost)}{unknown}. "
        "Nothing was sent.",
    )
