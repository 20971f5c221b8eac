"""`passbar serve` and `passbar view`. The server is slow to import, so `--help` goes without it."""

import threading
import webbrowser

import click
from yarl import URL

from passbar.cli.common import note
from passbar.store.database import Store
from passbar.store.runs import find_run

DEFAULT_PORT = 15600

_host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
_port_option = click.option(
    "-p", "--port", type=click.IntRange(0, 65535), help=f"0 takes any free port. Default: {DEFAULT_PORT}."
)


def _announce(address: str) -> None:
    click.echo(f"Passbar is at {address} (Ctrl+C stops it)")


def _public_url(typed: str) -> URL:
    url = URL(typed)
    if url.scheme not in ("http", "https") or not url.host or url.path_qs != "/" or url.user:
        raise ValueError("write it as https://passbar.example.com, with no path.")
    return url


def _check_exposure(store: Store, host: str, public_urls: tuple[URL, ...] = ()) -> None:
    from passbar.web.server import is_loopback, require_users

    require_users(store, host, public_urls)
    if any(url.scheme == "http" for url in public_urls) or not (public_urls or is_loopback(host)):
        note("passwords and traces will cross the network unencrypted. Use a TLS proxy, and --public-url.", "warning")


@click.command()
@_host_option
@_port_option
@click.option(
    "--public-url",
    "public_urls",
    multiple=True,
    type=_public_url,
    metavar="URL",
    help="The address that people use, when a proxy stands in front. With https, cookies are sent only over TLS.",
)
def serve(host: str, port: int | None, public_urls: tuple[URL, ...]) -> None:
    """Serve the viewer, the JSON API and the trace receiver. Beyond loopback, it needs a user to exist."""
    from passbar.web.server import listen, run_server

    with Store.open() as store:
        _check_exposure(store, host, public_urls)
        with listen(host, DEFAULT_PORT if port is None else port) as listener:
            run_server(store, listener, _announce, public_urls)


@click.command()
@click.argument("reference", metavar="[RUN]", required=False)
@_host_option
@_port_option
@click.option("-y/-n", "--yes/--no", "open_browser", default=True, help="Whether to open the browser.")
def view(reference: str | None, host: str, port: int | None, open_browser: bool) -> None:
    """Serve the viewer and open it in a browser, at RUN or else at the list of runs."""
    from passbar.web.server import listen, run_server

    with Store.open() as store:
        _check_exposure(store, host)
        path = f"/runs/{find_run(store, reference).id}" if reference else "/runs"

        def announce(address: str) -> None:
            _announce(address)
            if open_browser:
                # Some browsers hold the call until they close.
                threading.Thread(target=webbrowser.open, args=[address + path], daemon=True).start()

        with listen(host, DEFAULT_PORT if port is None else port, or_any_port=port is None) as listener:
            run_server(store, listener, announce)
