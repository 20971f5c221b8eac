"""A request to the user's app, from its templates. Each value is escaped for the place where it lands."""

import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlencode

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import FILE_PREFIX, require_file
from passbar.core.text import NOT_JSON, json_text, parse_json, quoted
from passbar.scripting.templates import escaping, map_strings, render, render_json_text, show, variables_of_prompt

_ORIGIN_AND_REST = re.compile(r"((?:https?://)?(?:\{\{.*?\}\}|[^/?])*)(.*)", re.DOTALL)
_REQUEST_LINE = re.compile(r"([A-Za-z]+) +((?:/|https?://|\{\{).*?)(?: +HTTP/[\d.]+)?")
# In a pasted request, these describe the one that was captured and not the one that we send.
_CAPTURED_HEADERS = ("host", "content-length", "accept-encoding", "transfer-encoding", "connection")


class _Source(msgspec.Struct):
    type: str
    path: str = ""


class _FormPart(msgspec.Struct, rename="camel"):
    kind: Literal["field", "file"]
    name: str
    value: Any = ""
    source: _Source | None = None
    filename: str = ""
    filename_template: str = ""
    content_type: str = ""


class _Multipart(msgspec.Struct):
    parts: list[_FormPart]


def section(config: dict[str, Any], name: str, kind: Any) -> Any:
    """A typed part of the provider's config, or None."""
    try:
        return None if config.get(name) is None else msgspec.convert(config[name], kind, strict=False)
    except msgspec.ValidationError as error:
        raise PassbarError(f"in this provider's {name}: {error}") from None


@dataclass
class Outgoing:
    method: str
    url: str
    headers: dict[str, str]
    body: Any = None

    def add_query(self, fields: dict[str, str]) -> None:
        self.url += ("&" if "?" in self.url else "?") + urlencode(fields)


class RequestTemplate:
    def __init__(self, config: dict[str, Any], folder: Path, default_method: str = "GET") -> None:
        if config.get("multipart") and config.keys() & {"body", "request"}:
            raise PassbarError("multipart is the whole body, so it cannot go with `body` or `request`.")
        if "request" in config:
            config = config | _from_raw(config)
        self.url = str(config.get("url"))
        if not self.url.startswith(("http://", "https://", "{{")):
            raise PassbarError("this provider needs a url: your app's address, starting with http:// or https://.")
        parts = _ORIGIN_AND_REST.fullmatch(self.url)
        assert parts
        self._escaped_url = parts[1] + escaping(parts[2], "urlencode")
        self._form = section(config, "multipart", _Multipart)
        self.method = str(config.get("method", "POST" if self._form else default_method)).upper()
        self.headers = {name.lower(): show(value) for name, value in (config.get("headers") or {}).items()}
        self._query = {name: show(value) for name, value in (config.get("queryParams") or {}).items()}
        self._body, self._folder = config.get("body"), folder
        self.variables: set[str] = set()
        templates = [self.url, self.headers, self._query, self._body, config.get("multipart")]
        map_strings(templates, lambda text: self.variables.update(variables_of_prompt(text)))
        for part in self._form.parts if self._form else ():
            if part.kind == "file" and not (part.source and part.source.type == "path"):
                raise PassbarError("generated uploads are not supported. Give `source: {type: path, path: FILE}`.")
            if part.source and "{{" not in part.source.path:
                self._upload(part.source.path)

    def fill(self, variables: dict[str, Any], fields: dict[str, Any] | None = None) -> Outgoing:
        """`fields` are laid over a JSON body, as data."""
        headers = {name: render(value, variables) for name, value in self.headers.items()}
        outgoing = Outgoing(self.method, render(self._escaped_url, variables), headers)
        if self._query:
            outgoing.add_query({name: render(value, variables) for name, value in self._query.items()})
        if self._form:
            headers.pop("content-type", None)
            outgoing.body = self._form_data(variables)
        elif self.method not in ("GET", "HEAD"):
            text = self._text({} if self._body is None and fields else self._body, variables, headers)
            if fields and text and isinstance(document := parse_json(text), dict):
                text = json_text(document | fields)
            outgoing.body = text and text.encode()
        return outgoing

    def _text(self, template: Any, variables: dict[str, Any], headers: dict[str, str]) -> str | None:
        content_type = headers.get("content-type", "")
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

    def _upload(self, reference: str) -> Path:
        return require_file(self._folder / reference.removeprefix(FILE_PREFIX))

    def _form_data(self, variables: dict[str, Any]) -> Any:
        from aiohttp import FormData

        form = FormData(default_to_multipart=True)
        for part in self._form.parts:
            if part.kind == "field":
                form.add_field(render(part.name, variables), render(show(part.value), variables))
                continue
            path = self._upload(render(part.source.path, variables))
            name = render(part.filename_template or part.filename, variables) or path.name
            media_type = part.content_type or mimetypes.guess_type(name)[0] or "application/octet-stream"
            form.add_field(render(part.name, variables), path.read_bytes(), filename=name, content_type=media_type)
        return form()


def _from_raw(config: dict[str, Any]) -> dict[str, Any]:
    """Split before it is filled in, so that no prompt can add a header or end the body."""
    head, *rest = re.split(r"\n[ \t]*\n", str(config["request"]).replace("\r\n", "\n").strip(), maxsplit=1)
    first, *lines = head.split("\n")
    if not (start := _REQUEST_LINE.fullmatch(first.strip())):
        raise PassbarError(f"`request` must start with a line such as POST /chat HTTP/1.1, not {quoted(first)}.")
    headers = {}
    for line in lines:
        if not (header := re.fullmatch(r"\s*([\w.-]+):\s*(.*?)\s*", line)):
            raise PassbarError(f"in `request`, {quoted(line)} is not a header. Put an empty line before the body.")
        headers[header[1].lower()] = header[2]
    url = start[2]
    if not url.startswith("http"):
        if "host" not in headers:
            raise PassbarError("`request` needs a Host header.")
        secure = config.get("useHttps", str(config.get("url")).startswith("https") or headers["host"].endswith(":443"))
        url = f"{'https' if secure else 'http'}://{headers['host']}{url}"
    body = rest[0] if rest else None
    if body and "multipart/" in headers.get("content-type", ""):
        body = body.replace("\n", "\r\n") + "\r\n"
    sent = {name: value for name, value in headers.items() if name not in _CAPTURED_HEADERS}
    return {"method": start[1], "url": url, "headers": sent | config.get("headers", {}), "body": body}


def _embedding_json(text: str) -> Any:
    """A value that is a JSON object or list goes into the body as one, which is how chat messages are sent."""
    is_document = text.lstrip()[:1] in ("{", "[") and parse_json(text) is not NOT_JSON
    return msgspec.Raw(msgspec.json.format(text.encode(), indent=-1)) if is_document else text
