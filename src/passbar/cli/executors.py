"""`--ray`: where a command's work is done."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from passbar.cli.common import note
from passbar.core.errors import PassbarError, install_hint
from passbar.core.text import plural

if TYPE_CHECKING:
    from passbar.core.plan import Plan
    from passbar.engine.executor import Executor

_SHOWN_FILES = 8

ray_option = click.option("--ray", metavar="ADDRESS", help="Work on a Ray cluster. `local` or `local:N` starts one.")


@contextlib.contextmanager
def open_executor(address: str | None, plan: "Plan") -> Iterator["Executor"]:
    from passbar.engine.executor import IN_PROCESS

    if address is None:
        yield IN_PROCESS
        return
    from importlib.util import find_spec

    if not find_spec("ray"):
        raise PassbarError(f"--ray needs Ray. {install_hint('ray')}")
    if plan.extensions:
        note("extension hooks prepare this machine for each test, so this suite runs here and not on Ray.", "warning")
        yield IN_PROCESS
        return
    from passbar.engine.cluster.connection import connect

    with connect(address, plan) as cluster:
        sent, cores = cluster.shipment, cluster.cores()
        variables = ", ".join(sorted(sent.variables)) or "no environment variables"
        note(f"Ray has {plural(cores, 'core')}. Sent {plural(sent.file_count, 'file')} and {variables}.")
        if sent.withheld:
            more = len(sent.withheld) - _SHOWN_FILES
            note(f"kept back as secret: {', '.join(sent.withheld[:_SHOWN_FILES])}{f' and {more} more' * (more > 0)}.")
        if not cores:
            note("waiting for a node with a core to join the cluster. Ctrl-C stops.")
        yield cluster
