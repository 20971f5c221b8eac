"""The user's own app behind an HTTP endpoint."""

import re
from typing import Any
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.plan import ProviderSpec, Script
from passbar.core.results import Reply
from passbar.core.text import NOT_JSON, excerpt, json_text, parse_json
from passbar.providers.app_reply import reply_from
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import Fault, ProviderError
from passbar.providers.transport import Response
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, load_script, reads
from passbar.scripting.templates import escaping, map_strings, render, render_json_text, show, variables_of_prompt

TRANSFORM_RESPONSE = Hook("get_transform", ("json", "text", "context"))
VALIDATE_STATUS = Hook("validate_status", ("status",))
# A 500 is the app's own bug, and retrying it would hide how often that happens.
_FAULTS: dict[int, Fault] = {429: "overloaded", 503: "overloaded", 408: "transient", 502: "transient", 504: "transient"}
_ORIGIN_AND_REST = re.compile(r"((?:https?://)?(?:\{\{.*?\}\}|[^/?])*)(.*)", re.DOTALL)


class HttpApp(Provider):
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        url = self.config.get("url") or spec.id
        if not isinstance(url, str) or not url.startswith(("http://", "https://", "{{")):
            raise PassbarError(f"{spec.id} needs config.url: your app's address, starting with http:// or https://.")
        self.address = url
        parts = _ORIGIN_AND_REST.fullmatch(url)
        assert parts
        self._url = parts[1] + escaping(parts[2], "urlencode")
        self._method = str(self.config.get("method", "GET")).upper()
        self._transform = self._script(TRANSFORM_RESPONSE, "transformResponse", "responseParser")
        self._status_rule = self._script(VALIDATE_STATUS, "validateStatus")
        map_strings([url, *map(self.config.get, ("headers", "queryParams", "body"))], variables_of_prompt)
        if self._method == "GET" and "body" in self.config:
            self.warnings.append(f"{spec.name} has a body, but a GET request sends none. Add `method: POST`.")

    def _script(self, hook: Hook, *names: str) -> Script | None:
        source = next(filter(None, map(self.config.get, names)), None)
        return load_script(str(source), self.surroundings.folder, hook) if source else None

    def warm_up(self) -> None:
        self.surroundings.transport.open()

    def prepare(self, request: Request) -> Any:
        variables = {"env": self.env, **request.vars, "prompt": request.prompt}

        def fill(fields: dict[str, Any] | None) -> dict[str, str]:
            return {name: render(show(value), variables) for name, value in (fields or {}).items()}

        url = render(self._url, variables)
        if query := fill(self.config.get("queryParams")):
            url += ("&" if "?" in url else "?") + urlencode(query)
        headers = {name.lower(): value for name, value in fill(self.config.get("headers")).items()}
        # These may be filled from a case's variables, which no config shows.
        self.surroundings.secrets.learn({name: headers.get(name) for name in ("authorization", "cookie", "x-api-key")})
        body = None if self._method in ("GET", "HEAD") else self._body(variables, headers)
        return url, headers, body, self.spec.identity, self._transform

    def _body(self, variables: dict[str, Any], headers: dict[str, str]) -> str | None:
        """Each value is escaped for the place where it lands, so a prompt cannot break the body or add a field."""
        template, content_type = self.config.get("body"), headers.get("content-type", "")
        if template is None:
            return None
        if "x-www-form-urlencoded" in content_type:
            if isinstance(template, dict):
                return urlencode({name: render(show(value), variables) for name, value in template.items()})
            return render(escaping(template, "urlencode"), variables)
        if not isinstance(template, str):
            headers.setdefault("content-type", "application/json")
            return json_text(map_strings(template, lambda text: _embedding_json(render(text, variables))))
        if "json" in content_type or re.match(r'\s*(\[|\{\s*")', template):
            headers.setdefault("content-type", "application/json")
            return render_json_text(template, variables)
        headers.setdefault("content-type", "text/plain; charset=utf-8")
        return render(escaping(template, "escape") if "xml" in content_type else template, variables)

    async def send(self, prepared: Any, request: Request) -> Reply:
        url, headers, body = prepared[:3]
        response = await self.surroundings.transport.send(self._method, url, headers, body and body.encode())
        try:
            await self._check_status(response)
            return await self._read(response, request)
        except ScriptError as error:
            raise ProviderError(f"could not read the app's reply ({error}): {response.text()}") from None

    async def _check_status(self, response: Response) -> None:
        status, rule = response.status, self._status_rule
        if not (await self.surroundings.scripts.call(rule, VALIDATE_STATUS, status) if rule else status < 300):
            fault = _FAULTS.get(status, "permanent")
            raise ProviderError(response.complaint(), fault, retry_after=response.retry_after(), status=status)

    async def _read(self, response: Response, request: Request) -> Reply:
        text = response.text()
        document = parse_json(text)
        if self._transform is None:
            return Reply(text if document is NOT_JSON or document is None else document)
        document = None if document is NOT_JSON else document
        context = None
        if reads(self._transform, "context"):
            headers = {name.lower(): value for name, value in response.headers.items()}
            context = {"response": {"status": response.status, "headers": headers, "data": document}}
        result = await self.surroundings.scripts.call(self._transform, TRANSFORM_RESPONSE, document, text, context)
        if result is None:
            raise ProviderError(f"transformResponse ({excerpt(str(self._transform), 60)}) found nothing in: {text}")
        if isinstance(result, dict) and ("output" in result or result.get("error")):
            return replace(reply_from(result), latency_ms=0)
        return Reply(result)


def _embedding_json(text: str) -> Any:
    """A value that is a JSON object or list goes into the body as one, which is how chat messages are sent."""
    is_document = text.lstrip()[:1] in ("{", "[") and parse_json(text) is not NOT_JSON
    return msgspec.Raw(msgspec.json.format(text.encode(), indent=-1)) if is_document else text


providers.add("http", HttpApp)
providers.add("https", HttpApp)
