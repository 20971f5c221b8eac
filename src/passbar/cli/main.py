"""The entry point. It imports nothing heavy: a subcommand's module is loaded when that subcommand runs."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from passbar.core.version import __version__

EXIT_COULD_NOT_RUN = 1
EXIT_GATE_FAILED = 100
EXIT_INTERRUPTED = 130

# name: (module in this package, function, one line of help), in the order that help shows them.
COMMANDS = {
    "init": ("init", "init", "Write a small suite to start from."),
    "validate": ("validate", "validate", "Find the mistakes in a suite, with no calls."),
    "eval": ("eval", "evaluate", "Run a suite and say whether it may ship."),
    "list": ("runs", "list_command", "List stored runs."),
    "show": ("runs", "show", "Show a stored run."),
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
        command: click.Command = getattr(import_module(f"passbar.cli.{module}"), function)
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
