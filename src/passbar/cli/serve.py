"""`passbar serve` and `passbar view`."""

import threading
import webbrowser

import click

from passbar.store.database import Store
from passbar.store.runs import find_run
from passbar.web.server import listen, run_server

DEFAULT_PORT = 15600

_host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
_port_option = click.option(
    "-p", "--port", type=click.IntRange(0, 65535), help=f"0 takes any free port. Default: {DEFAULT_PORT}."
)


def _announce(address: str) -> None:
    click.echo(f"Passbar is at {address} (Ctrl+C stops it)")


@click.command()
@_host_option
@_port_option
def serve(host: str, port: int | None) -> None:
    """Serve the viewer, the JSON API and the trace receiver."""
    with listen(host, DEFAULT_PORT if port is None else port) as listener, Store.open() as store:
        run_server(store, listener, _announce)


@click.command()
@click.argument("reference", metavar="[RUN]", required=False)
@_host_option
@_port_option
@click.option("-y/-n", "--yes/--no", "open_browser", default=True, help="Whether to open the browser.")
def view(reference: str | None, host: str, port: int | None, open_browser: bool) -> None:
    """Serve the viewer and open it in a browser, at RUN or else at the list of runs."""
    listener = listen(host, DEFAULT_PORT if port is None else port, or_any_port=port is None)
    with listener, Store.open() as store:
        path = f"/runs/{find_run(store, reference).id}" if reference else "/runs"

        def announce(address: str) -> None:
            _announce(address)
            if open_browser:
                # Some browsers hold the call until they close.
                threading.Thread(target=webbrowser.open, args=[address + path], daemon=True).start()

        run_server(store, listener, announce)
