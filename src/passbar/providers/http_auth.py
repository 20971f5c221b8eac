"""The `auth` of an app behind HTTP."""

import math
from base64 import b64encode
from functools import lru_cache, partial
from typing import Any, Literal

import msgspec

from passbar.core.files import FILE_PREFIX
from passbar.core.text import parse_json
from passbar.providers.base import Surroundings
from passbar.providers.errors import ProviderError
from passbar.providers.http_request import Outgoing, section
from passbar.providers.http_tls import Tls
from passbar.providers.tokens import Grant, Token, oauth_grant
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, load_script
from passbar.scripting.templates import render, show

GET_AUTH = Hook("get_auth", ("context",))
KEPT_TOKENS = 1024
Text = str | int


class _Scheme(msgspec.Struct, rename="camel", tag_field="type", forbid_unknown_fields=True):
    pass


class _Bearer(_Scheme, tag="bearer"):
    token: Text


class _Basic(_Scheme, tag="basic"):
    username: Text
    password: Text = ""


class _ApiKey(_Scheme, tag="api_key"):
    value: Text
    key_name: str = "X-API-Key"
    placement: Literal["header", "query"] = "header"


class _OAuth(_Scheme, tag="oauth"):
    token_url: str
    grant_type: Literal["client_credentials", "password"] = "client_credentials"
    client_id: Text = ""
    client_secret: Text = ""
    username: Text = ""
    password: Text = ""
    scopes: list[str] | str = []


class _File(_Scheme, tag="file"):
    path: str


class Auth:
    def __init__(self, config: dict[str, Any], surroundings: Surroundings, tls: Tls) -> None:
        self._scheme = scheme = section(config, "auth", _Bearer | _Basic | _ApiKey | _OAuth | _File)
        self._surroundings, self._tls = surroundings, tls
        # Settings are templates, so cases may sign in as different users.
        self._token = lru_cache(KEPT_TOKENS)(self._new_token)
        if isinstance(scheme, _File):
            reference = FILE_PREFIX + scheme.path.removeprefix(FILE_PREFIX)
            self._script = load_script(reference, surroundings.folder, GET_AUTH, env=surroundings.env)
        elif isinstance(scheme, _ApiKey):
            surroundings.secrets.add(show(scheme.value))

    def token_for(self, variables: dict[str, Any], case_variables: dict[str, Any]) -> Token | None:
        """The token that has to be fetched, for the schemes that have one."""
        scheme = self._scheme
        if isinstance(scheme, _File):
            given = {name: value for name, value in case_variables.items() if name != "sessionId"}
            return self._token(msgspec.json.encode({"vars": given}))
        if not isinstance(scheme, _OAuth):
            return None
        fields = ("grant_type", "client_id", "client_secret", "username", "password")
        form = {name: render(show(getattr(scheme, name)), variables) for name in fields}
        form["scope"] = render(scheme.scopes if isinstance(scheme.scopes, str) else " ".join(scheme.scopes), variables)
        form = {name: value for name, value in form.items() if value}
        return self._token(msgspec.json.encode([render(scheme.token_url, variables), form]))

    def _new_token(self, inputs: bytes) -> Token:
        secrets = self._surroundings.secrets
        if isinstance(self._scheme, _File):
            return Token(partial(self._ask_script, parse_json(inputs)), secrets)
        url, form = parse_json(inputs)
        secrets.learn(form)
        return Token(partial(oauth_grant, self._surroundings.transport, url, form, **self._tls.elsewhere), secrets)

    async def _ask_script(self, context: dict[str, Any]) -> Grant:
        try:
            result = await self._surroundings.scripts.call(self._script, GET_AUTH, context)
            return str(result["token"]), float(result.get("expiration") or math.inf) / 1000
        except ScriptError as error:
            raise ProviderError(f"{self._script} gave no token: {error}") from None
        except (KeyError, TypeError, ValueError):
            raise ProviderError(f'{self._script} must return {{"token": ..., "expiration": milliseconds}}') from None

    def apply(self, outgoing: Outgoing, variables: dict[str, Any], token_is_placed: bool) -> None:
        """`token_is_placed`: a template already puts `{{ token }}` where the app wants it."""

        def secret(template: Text) -> str:
            self._surroundings.secrets.add(value := render(show(template), variables))
            return value

        match self._scheme:
            case _Bearer(token):
                outgoing.headers["authorization"] = f"Bearer {secret(token)}"
            case _Basic(username, password):
                pair = b64encode(f"{render(show(username), variables)}:{secret(password)}".encode()).decode()
                outgoing.headers["authorization"] = f"Basic {secret(pair)}"
            case _ApiKey(value, name, "query"):
                outgoing.add_query({name: secret(value)})
            case _ApiKey(value, name):
                outgoing.headers[name.lower()] = secret(value)
            case _OAuth() | _File() if isinstance(self._scheme, _OAuth) or not token_is_placed:
                outgoing.headers.setdefault("authorization", f"Bearer {variables['token']}")
