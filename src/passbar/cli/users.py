"""`passbar users`: accounts, tokens and the record of activity."""

import sys
from collections.abc import Sequence
from typing import get_args

import click

from passbar.accounts.activity import Action, local_actor, read_events
from passbar.accounts.hashing import password_hasher
from passbar.accounts.roles import TOKEN_ROLES, USER_ROLES, Account
from passbar.accounts.tokens import create_token, list_tokens, revoke_token
from passbar.accounts.users import add_user, draft_user, find_user, list_users, remove_user, set_password, set_rights
from passbar.cli.common import json_option, note, print_json
from passbar.core.errors import did_you_mean
from passbar.reports.figures import local_time
from passbar.reports.terminal import Terminal, table, text
from passbar.store.accounts import has_users
from passbar.store.database import Store
from passbar.store.trace_queries import project_names

_ROLE = click.Choice(list(USER_ROLES), case_sensitive=False)
_project_option = click.option(
    "--project", "projects", multiple=True, metavar="NAME", help="Only the traces of this project. Can be repeated."
)


def _ask_password() -> str:
    """Never an argument, which other users of the machine could read."""
    password_hasher()
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _warn_of_unseen(store: Store, projects: Sequence[str]) -> None:
    known = project_names(store) if projects else []
    for name in projects:
        if name.strip() not in known:
            note(f'no trace is of a project "{name}" yet.{did_you_mean(name, known)}', "warning")


def _print_accounts(accounts: Sequence[Account], as_json: bool, used: str, if_none: str) -> None:
    if as_json:
        print_json(accounts)
    elif not accounts:
        click.echo(if_none)
    else:
        grid = table("Name", "Role", "Projects", used)
        for one in accounts:
            grid.add_row(
                *map(text, (one.name, one.role, one.reach, local_time(one.used_at) if one.used_at else "never"))
            )
        Terminal().show(grid)


@click.group()
def users() -> None:
    """Manage who may use the server. Once a user exists, every page needs a sign-in, and every program a token."""


@users.command()
@click.argument("name")
@click.option("--role", type=_ROLE, help="Default: admin for the first user, and reader after that.")
@_project_option
def add(name: str, role: str | None, projects: tuple[str, ...]) -> None:
    """Add a user. The password is asked for, or is the first line of a piped stdin."""
    with Store.open() as store:
        is_first = not has_users(store)
        user = draft_user(store, name, role or ("admin" if is_first else "reader"), projects or None)
        add_user(store, local_actor(), user.name, _ask_password(), user.role, user.projects)
        _warn_of_unseen(store, projects)
    Terminal().line(f"Added {user}.")
    if is_first:
        note("the server now needs a sign-in, and apps need a token to send traces: passbar users token create NAME")


@users.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the users."""
    with Store.open() as store:
        _print_accounts(list_users(store), as_json, "Last signed in", "No users. `passbar users add NAME` adds one.")


@users.command()
@click.argument("name")
@click.option("--role", type=_ROLE)
@_project_option
@click.option("--all-projects", is_flag=True, help="Lift the limit to some projects.")
def edit(name: str, role: str | None, projects: tuple[str, ...], all_projects: bool) -> None:
    """Change a user's role or projects."""
    if (projects and all_projects) or not (role or projects or all_projects):
        raise click.UsageError("Give --role, or one of --project and --all-projects.")
    with Store.open() as store:
        user = find_user(store, name)
        limit = None if all_projects else projects or user.projects
        Terminal().line(f"Changed {set_rights(store, local_actor(), name, role or user.role, limit)}.")
        _warn_of_unseen(store, projects)


@users.command()
@click.argument("name")
def password(name: str) -> None:
    """Set a user's password, and sign them out everywhere."""
    with Store.open() as store:
        user = find_user(store, name)
        set_password(store, local_actor(), user.name, _ask_password())
    click.echo(f"Set the password of {user.name}.")


@users.command()
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before removing the last user.")
def remove(name: str, yes: bool) -> None:
    """Remove a user. Their labels stay."""
    with Store.open() as store:
        user = find_user(store, name)
        if list_users(store) == [user] and not yes:
            question = "With no users, a server started on loopback asks nobody to sign in. Remove the last user?"
            click.confirm(question, abort=True, err=True)
        remove_user(store, local_actor(), user.name)
    click.echo(f"Removed {user.name}.")


@users.command()
@click.option("--user", "who", default="", metavar="NAME", help='Only this user, or "token NAME".')
@click.option("--action", type=click.Choice(get_args(Action)))
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True)
@json_option
def activity(who: str, action: str | None, limit: int, as_json: bool) -> None:
    """Show who labelled, exported, deleted or changed what, newest first."""
    with Store.open() as store:
        events = read_events(store, who, action or "", limit=limit)
    if as_json:
        print_json(events)
    elif not events:
        click.echo("No such activity is recorded.")
    else:
        grid = table("When", "Who", "Did", "What", "From")
        for one in events:
            grid.add_row(*map(text, (local_time(one.at), one.who, one.action, one.what, one.address)))
        Terminal().show(grid)


@users.group()
def token() -> None:
    """Tokens for apps that send traces, CI jobs that push runs, and scripts that read."""


@token.command()
@click.argument("name")
@click.option("--role", type=click.Choice(list(TOKEN_ROLES)), default="ingest", show_default=True)
@_project_option
@json_option
def create(name: str, role: str, projects: tuple[str, ...], as_json: bool) -> None:
    """Create a token and print it. It cannot be shown again."""
    with Store.open() as store:
        made, secret = create_token(store, local_actor(), name, role, projects or None)
        _warn_of_unseen(store, projects)
        if not has_users(store):
            note("the server asks for no token until a user exists: passbar users add NAME")
    if as_json:
        print_json({"name": made.name, "role": made.role, "projects": made.projects, "token": secret})
    else:
        Terminal(stderr=True).line(f"Created token {made}. It is shown only now:")
        click.echo(secret)


@token.command("list")
@json_option
def list_tokens_command(as_json: bool) -> None:
    """List the tokens."""
    with Store.open() as store:
        if_none = "No tokens. `passbar users token create NAME` makes one."
        _print_accounts(list_tokens(store), as_json, "Last used", if_none)


@token.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Revoke a token. It is refused from its next request."""
    with Store.open() as store:
        revoke_token(store, local_actor(), name)
    click.echo(f"Revoked {name}.")
