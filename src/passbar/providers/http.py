"""The user's own app behind an HTTP endpoint."""

import math
from typing import Any

from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.plan import ProviderSpec, Script
from passbar.core.results import Reply
from passbar.core.text import NOT_JSON, as_text, excerpt, json_text, parse_json
from passbar.providers.app_reply import reply_from
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import Fault, ProviderError
from passbar.providers.http_auth import Auth
from passbar.providers.http_request import RequestTemplate, section
from passbar.providers.http_tls import Tls
from passbar.providers.transport import Response, origin_of
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, load_script, reads
from passbar.scripting.templates import render, variables_of

TRANSFORM_REQUEST = Hook("get_transform", ("prompt", "vars", "context"))
TRANSFORM_RESPONSE = Hook("get_transform", ("json", "text", "context"))
VALIDATE_STATUS = Hook("validate_status", ("status",))
PARSE_SESSION = Hook("parse_session", ("data",))
# A 500 is the app's own bug, and retrying it would hide how often that happens.
_FAULTS: dict[int, Fault] = {429: "overloaded", 503: "overloaded", 408: "transient", 502: "transient", 504: "transient"}
_SETTINGS = {"url", "method", "headers", "queryParams", "body", "request", "useHttps", "multipart", "auth", "tls"}
_SETTINGS |= {"transformRequest", "transformResponse", "responseParser", "validateStatus", "tools", "tool_choice"}
_SETTINGS |= {"session", "sessionParser", "sessionSource", "stateful", "maxRetries", "timeoutMs", "cache"}
_UNSUPPORTED = {
    "signatureAuth": "Sign in a script that `auth: {type: file, path: ...}` names, and use its {{ token }}.",
    "transformToolsFormat": "Write the tools in the form that your app takes.",
}


class HttpApp(Provider):
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        config, folder = self.config, surroundings.folder
        for name in config:
            if name in _UNSUPPORTED:
                raise PassbarError(f"{name} is not supported. {_UNSUPPORTED[name]}")
            if name not in _SETTINGS:
                self.warnings.append(f'{spec.name} ignores the setting "{name}".{did_you_mean(name, _SETTINGS)}')
        self._template = RequestTemplate({"url": spec.id} | config, folder)
        self.address = self._template.url
        # A raw request has its headers inside one text, where no name gives them away.
        surroundings.secrets.learn([self._template.headers, self.address])
        if self._template.method == "GET" and "body" in config:
            self.warnings.append(f"{spec.name} has a body, but a GET request sends none. Add `method: POST`.")
        self._tls = Tls(config, folder)
        self._auth = Auth(config, surroundings, self._tls)
        source = str(config.get("transformRequest", ""))
        self._prompt_template = source if "{{" in source and variables_of(source) else None
        self._rewrite = None if self._prompt_template else self._script(TRANSFORM_REQUEST, source)
        self._transform = self._script(
            TRANSFORM_RESPONSE, config.get("transformResponse") or config.get("responseParser")
        )
        self._status_rule = self._script(VALIDATE_STATUS, config.get("validateStatus"))
        self._session_parser = self._script(PARSE_SESSION, config.get("sessionParser"))
        self._opener: tuple[RequestTemplate, Script] | None = None
        if endpoint := section(config, "session", dict[str, Any]):
            if not (parser := self._script(PARSE_SESSION, endpoint.get("responseParser"))):
                raise PassbarError("`session` needs a responseParser, such as data.body.id.")
            self._opener = RequestTemplate(endpoint, folder, "POST"), parser
        self._open_sessions: set[str] = set()

    def _script(self, hook: Hook, source: Any) -> Script | None:
        return load_script(str(source), self.surroundings.folder, hook, env=self.env) if source else None

    def warm_up(self) -> None:
        self.surroundings.transport.open()

    def prepare(self, request: Request) -> Any:
        """What the request is made from. Making it takes calls and scripts, so that waits for `send`."""
        return self.spec.id, self.config, self._rewrite, self._transform, request.prompt, request.vars, request.config

    async def send(self, prepared: Any, request: Request) -> Reply:
        variables = {"env": self.env, **request.vars, "prompt": await self._prompt(request)}
        for name in ("tools", "tool_choice"):
            if value := request.config.get(name) or self.config.get(name):
                variables[name] = value if isinstance(value, str) else json_text(value)
        if self._opener and str(variables.get("sessionId")) not in self._open_sessions:
            variables["sessionId"] = await self._open_session(*self._opener, variables, request)
        response = await self._exchange(self._template, variables, request)
        try:
            await self._check_status(response)
            reply = await self._read(response, request)
            parsed = self._session_parser and await self._session_in(response, self._session_parser)
        except ScriptError as error:
            raise ProviderError(f"could not read the app's reply ({error}): {response.text()}") from None
        metadata = reply.metadata
        if session := parsed or metadata.get("sessionId") or variables.get("sessionId"):
            metadata = metadata | {"sessionId": as_text(session)}
            if self._opener:
                self._open_sessions.add(metadata["sessionId"])
        # Signing in, opening a session and our scripts are not the app's latency.
        return replace(reply, metadata=metadata, latency_ms=response.milliseconds)

    async def _prompt(self, request: Request) -> Any:
        if self._prompt_template:
            return render(self._prompt_template, request.vars | {"prompt": request.prompt})
        if self._rewrite is None:
            return request.prompt
        arguments = request.prompt, request.vars, {"vars": request.vars, "prompt": {"raw": request.prompt}}
        try:
            result = await self.surroundings.scripts.call(self._rewrite, TRANSFORM_REQUEST, *arguments)
        except ScriptError as error:
            raise ProviderError(f"transformRequest failed: {error}") from None
        if result is None:
            raise ProviderError("transformRequest returned nothing")
        return json_text(result) if isinstance(result, list) else result

    async def _exchange(
        self, template: RequestTemplate, variables: dict[str, Any], request: Request, may_renew: bool = True
    ) -> Response:
        token = self._auth.token_for(variables, request.vars)
        filled = variables
        if token:
            filled = variables | {"token": await token.value()}
            filled["expiration"] = token.expires_at * 1000 if math.isfinite(token.expires_at) else None
        is_app, prompt = template is self._template, variables["prompt"]
        outgoing = template.fill(filled, prompt if is_app and isinstance(prompt, dict) else None)
        # These may be filled from a case's variables, which no config shows. A session's id is part of the result.
        session = as_text(variables.get("sessionId") or "")
        for name in ("authorization", "cookie", "x-api-key"):
            if (value := outgoing.headers.get(name)) and not (session and session in value):
                self.surroundings.secrets.add(value)
        options = self._tls.elsewhere
        if is_app or origin_of(template.url) == origin_of(self._template.url):
            self._auth.apply(outgoing, filled, "token" in template.variables)
            options = self._tls.app
        response = await self.surroundings.transport.send(
            outgoing.method, outgoing.url, outgoing.headers, outgoing.body, **options
        )
        if response.status == 401 and token and may_renew:
            token.forget(filled["token"])
            return await self._exchange(template, variables, request, may_renew=False)
        return response

    async def _open_session(
        self, template: RequestTemplate, parser: Script, variables: dict[str, Any], request: Request
    ) -> str:
        response = await self._exchange(template, variables, request)
        if response.status >= 300:
            raise _failure(response, "could not open a session: ")
        try:
            session = await self._session_in(response, parser)
        except ScriptError as error:
            raise ProviderError(f"session.responseParser failed: {error}") from None
        if not session:
            raise ProviderError(f"session.responseParser found no id in: {response.text()}")
        return session

    async def _session_in(self, response: Response, parser: Script) -> str | None:
        body = parse_json(response.body)
        data = {"headers": _headers_of(response), "body": response.text() if body is NOT_JSON else body}
        found = await self.surroundings.scripts.call(parser, PARSE_SESSION, data)
        return None if found is None else as_text(found)

    async def _check_status(self, response: Response) -> None:
        status, rule = response.status, self._status_rule
        if not (await self.surroundings.scripts.call(rule, VALIDATE_STATUS, status) if rule else status < 300):
            raise _failure(response)

    async def _read(self, response: Response, request: Request) -> Reply:
        text = response.text()
        document = parse_json(text)
        if self._transform is None:
            return Reply(text if document is NOT_JSON or document is None else document)
        document = None if document is NOT_JSON else document
        context = None
        if reads(self._transform, "context"):
            context = {"response": {"status": response.status, "headers": _headers_of(response), "data": document}}
        result = await self.surroundings.scripts.call(self._transform, TRANSFORM_RESPONSE, document, text, context)
        if result is None:
            raise ProviderError(f"transformResponse ({excerpt(str(self._transform), 60)}) found nothing in: {text}")
        if not (isinstance(result, dict) and ("output" in result or result.get("error"))):
            return Reply(result)
        return reply_from(result)


def _failure(response: Response, context: str = "") -> ProviderError:
    fault = _FAULTS.get(response.status, "permanent")
    return ProviderError(
        context + response.complaint(), fault, retry_after=response.retry_after(), status=response.status
    )


def _headers_of(response: Response) -> dict[str, str]:
    """A header that comes twice, as Set-Cookie does, is joined as JavaScript's fetch joins it."""
    joined: dict[str, str] = {}
    for name, value in response.headers.items():
        joined[name.lower()] = f"{joined[name.lower()]}, {value}" if name.lower() in joined else value
    return joined


providers.add("http", HttpApp)
providers.add("https", HttpApp)
