"""A scan as HTML: the parts that the viewer shares, and one file that needs no server."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader
from markupsafe import Markup

from passbar.redteam.catalog import OWASP_EDITION
from passbar.redteam.report import Report, Result, by_plugin
from passbar.reports.html.environment import STATIC, make_environment

_FOLDER = Path(__file__).with_name("templates")
STYLE = _FOLDER / "scan.css"


def _highlighted(reply: str, result: Result, turn: int) -> list[tuple[str, bool]]:
    """The reply in pieces, each with whether it is evidence."""
    proof = sorted((one.text for one in result.evidence if one.turn == turn), key=len, reverse=True)
    pieces = re.split(f"({'|'.join(map(re.escape, proof))})", reply) if proof else [reply]
    return [(piece, bool(place % 2)) for place, piece in enumerate(pieces)]


def render(template: str, **context: Any) -> Markup:
    environment = make_environment(FileSystemLoader(_FOLDER))
    environment.globals |= {"highlighted": _highlighted, "by_plugin": by_plugin, "OWASP_EDITION": OWASP_EDITION}
    return Markup(environment.get_template(template).render(context))


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def offline_page(report: Report) -> bytes:
    style = "".join(path.read_text(encoding="utf-8") for path in (STATIC / "passbar.css", STYLE))
    modules = "".join((STATIC / name).read_text(encoding="utf-8") for name in ("keys.js", "shell.js"))
    script = re.sub(r"(?m)^import .*\n", "", modules)
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; base-uri 'none'"
    inline = {"style": Markup(style), "script": Markup(script), "policy": policy}
    return render("scan_file.html", report=report, served=False, **inline).encode()
