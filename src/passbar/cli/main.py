"""The entry point. It imports nothing heavy: a subcommand's module is loaded when that subcommand runs."""

import contextlib
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from passbar.core.version import __version__
from passbar.store.drivers import postgres_driver_hidden

EXIT_COULD_NOT_RUN = 1
EXIT_GATE_FAILED = 100
EXIT_INTERRUPTED = 130

# name: (module in this package, function, one line of help), in the order that help shows them.
COMMANDS = {
    "init": ("init", "init", "Write a small suite to start from."),
    "validate": ("validate", "validate", "Find the mistakes in a suite, with no calls."),
    "eval": ("eval", "evaluate", "Run a suite and say whether it may ship."),
    "compare": ("compare", "compare", "Show what changed between two runs, case by case."),
    "audit": ("audit", "audit", "Find the tests that are wrong."),
    "test": ("test", "test", "Run evals that are written as pytest tests."),
    "view": ("serve", "view", "Open the viewer in a browser."),
    "serve": ("serve", "serve", "Serve the viewer, the API and the trace receiver."),
    "traces": ("traces", "traces", "Read, score, import and delete production traces."),
    "queue": ("queue", "queue", "Make queues of outputs for people to label."),
    "labels": ("labels", "labels", "Define, export and import labels."),
    "dataset": ("dataset", "dataset", "Build and inspect versioned datasets."),
    "judge": ("judge", "judge", "Validate judges against human labels."),
    "redteam": ("redteam", "redteam", "Probe your own app for security flaws."),
    "list": ("runs", "list_command", "List stored runs."),
    "show": ("runs", "show", "Show a stored run."),
    "export": ("transfer", "export", "Write a stored run to a file."),
    "import": ("transfer", "import_command", "Store a results file as a run."),
    "delete": ("runs", "delete", "Delete stored runs."),
    "cache": ("cache", "cache", "Inspect or clear the cache of paid replies."),
    "push": ("push", "push", "Send a run to your team's server."),
    "users": ("users", "users", "Manage who may use the server, and read what they did."),
    "store": ("store", "store", "Inspect, back up or copy the store."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from passbar.core.errors import did_you_mean

            if ctx.resilient_parsing:
                return None
            ctx.fail(f'There is no command "{cmd_name}".{did_you_mean(cmd_name, COMMANDS)}')
        module, function, _ = COMMANDS[cmd_name]
        # `test` runs the user's code in this process, and that may use peewee with PostgreSQL.
        with contextlib.nullcontext() if cmd_name == "test" else postgres_driver_hidden():
            command: click.Command = getattr(import_module(f"passbar.cli.{module}"), function)
        # What was imported stays until the end, so no collection needs to search it, not even the last one.
        gc.freeze()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, about) for name, (_, _, about) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from passbar.core.errors import PassbarError

        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PassbarError, OSError) as error:
            for line in str(error).splitlines():
                click.echo(click.style("error: ", fg="red", bold=True) + line, err=True)
            ctx.exit(EXIT_COULD_NOT_RUN)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="passbar")
def cli() -> None:
    """Is this change to your LLM application safe to ship, and can its tests and judges be believed?

    Exit codes: 0 passed, 100 the gate failed, 1 could not run, 2 wrong usage.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A run makes many short-lived records and few cycles. At the default threshold, collecting takes a fifth of it.
    gc.set_threshold(50_000, 20, 100)
    cli(prog_name="passbar")
