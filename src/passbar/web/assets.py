"""Stylesheets, modules and the icon. They are few and small, so they are served from memory."""

from functools import cache
from hashlib import sha256

from starlette.exceptions import HTTPException
from starlette.responses import Response

from passbar.reports.html.environment import STATIC
from passbar.web.feature import folders
from passbar.web.routing import Request, get

# Not left to `mimetypes`: Windows can report modules as plain text, which browsers refuse to run.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _assets() -> dict[str, tuple[bytes, str]]:
    places = {"": STATIC} | {f"{name}/": folder for name, folder in folders("static").items()}
    return {
        prefix + path.name: (path.read_bytes(), _TYPES[path.suffix])
        for prefix, folder in places.items()
        for path in folder.iterdir()
        if path.suffix in _TYPES
    }


@get("/static/{name:path}", "public")
def asset(request: Request, name: str) -> Response:
    if name not in _assets():
        raise HTTPException(404)
    content, media_type = _assets()[name]
    headers = {"etag": f'"{sha256(content).hexdigest()[:16]}"', "cache-control": "no-cache"}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(b"", status_code=304, headers=headers)
    return Response(content, media_type=media_type, headers=headers)
