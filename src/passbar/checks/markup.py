"""Checks on XML and HTML in the output."""

import contextlib
import re
from collections import Counter
from html.parser import HTMLParser
from typing import Any
from xml.parsers import expat

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.text import quoted

MOST_XML_STARTS = 1000
_OPENING_TAG = re.compile(rb"<([A-Za-z_\x80-\xff][\w.:\x80-\xff-]*+)(?:\s[^<>]*+)?/?>")
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_COMMON = (
    "html head body div span p a img h1 h2 h3 h4 h5 h6 ul ol li table tr td th form input button script style link "
    "meta br hr"
)
_OTHERS = (
    "abbr address article aside audio b bdi bdo blockquote canvas caption cite code colgroup data datalist dd del "
    "details dfn dialog dl dt em fieldset figcaption figure footer header hgroup i iframe ins kbd label legend main "
    "map mark math menu meter nav noscript object optgroup option output picture pre progress q rp rt ruby s samp "
    "search section select slot small strong sub summary sup svg tbody template textarea tfoot thead time title u "
    "var video"
)
_ELEMENTS = {*_VOID, *_COMMON.split(), *_OTHERS.split()}
# One sign alone is common in prose, as in <name> or &amp;.
_SIGNS_OF_HTML = [
    (2, r"<!doctype\s+html"),
    (2, rf"<(?:{_COMMON.replace(' ', '|')})(?:\s[^<>]*+)?/?>"),
    (1, r"<[a-z][a-z0-9-]*+(?:\s[^<>]*+)?>"),
    (1, r"</[a-z][a-z0-9-]*+\s*>"),
    (1, r"<[a-z][^<>]*+(?<=/)>"),
    (1, r"&(?:[a-z]+|#\d+|#x[0-9a-f]+);"),
    (1, r"<!--(?:[^-<]|-(?!->)|<(?!!--))*+-->"),
    (1, r"""\s[a-z-]++\s*=\s*["'][^"'<>]*+["']"""),
]


def _required_elements(value: Any) -> list[str]:
    names = value.get("requiredElements") if isinstance(value, dict) else value
    names = names.split(",") if isinstance(names, str) else names
    if value is None:
        return []
    if not names or not isinstance(names, list) or not all(isinstance(name, str) and name.strip() for name in names):
        raise CheckError("the value must list elements, as in {requiredElements: [order.total]}.")
    return [name.strip() for name in names]


class _RootClosed(Exception):
    pass


def _missing_elements(xml: bytes | memoryview, required: list[str], stop_at_root: bool = False) -> list[str]:
    """Raises ExpatError if it is not well-formed. Expat fetches nothing, and bounds what entities expand to."""
    missing, path = dict.fromkeys(required), []
    deepest = max((name.count(".") + 1 for name in required), default=0)

    def opened(name: str, _: object) -> None:
        path.append(name)
        if len(path) <= deepest:
            missing.pop(".".join(path), None)

    def closed(_: str) -> None:
        path.pop()
        if stop_at_root and not path:
            raise _RootClosed

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    with contextlib.suppress(_RootClosed):
        parser.Parse(xml, True)
    return list(missing)


def _xml_verdict(missing: list[str], found: str) -> Verdict:
    return Verdict(not missing, f"the XML lacks {', '.join(missing)}" if missing else found)


@check("is-xml", needs_value=False, vet=_required_elements)
def is_xml(trial: Trial) -> Verdict:
    """The whole output is well-formed XML with one root, and has any `requiredElements`, such as `order.total`."""
    try:
        missing = _missing_elements(trial.text.strip().encode(errors="replace"), _required_elements(trial.value))
    except expat.ExpatError as error:
        return Verdict(False, f"output is not XML: {error}")
    return _xml_verdict(missing, "output is XML")


@check("contains-xml", needs_value=False, vet=_required_elements)
def contains_xml(trial: Trial) -> Verdict:
    """Some part of the output passes `is-xml`."""
    data, required = trial.text.encode(errors="replace"), _required_elements(trial.value)
    closed = set(re.findall(rb"</([^\s<>]+)", data))
    starts = [tag.start() for tag in _OPENING_TAG.finditer(data) if tag[1] in closed or tag[0].endswith(b"/>")]
    # Only an element that a required path begins with can be the root.
    roots = tuple(f"<{name.partition('.')[0]}".encode() for name in required) or (b"<",)
    nearest = required if starts else []
    for number, start in enumerate(start for start in starts if data.startswith(roots, start)):
        if number == MOST_XML_STARTS:
            raise CheckError(f"the output has more than the limit of {MOST_XML_STARTS:,} places where XML could start")
        try:
            missing = _missing_elements(memoryview(data)[start:], required, stop_at_root=True)
        except expat.ExpatError:
            continue
        if not missing:
            return Verdict(True, "output contains XML")
        nearest = min(nearest, missing, key=len)
    return _xml_verdict(nearest, "") if nearest else Verdict(False, "output contains no well-formed XML")


class _Outline(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.has_element = False
        self.bare_text = ""
        self._open: list[str] = []
        self._open_counts: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.has_element |= tag in _ELEMENTS or bool(re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)+", tag))
        if tag not in _VOID:
            self._open.append(tag)
            self._open_counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        # An end tag also closes whatever was left open inside it, such as <li>.
        while self._open_counts[tag]:
            self._open_counts[closed := self._open.pop()] -= 1
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        if not self._open:
            self.bare_text = self.bare_text or data.strip()


@check("is-html", needs_value=False)
def is_html(trial: Trial) -> Verdict:
    """The whole output is HTML: it has a known or custom element, and no text outside its elements."""
    text, outline = trial.text.strip(), _Outline()
    if text[:5].lower() == "<?xml":
        return Verdict(False, "output is XML, not HTML")
    if not text.startswith("<"):
        return Verdict(False, f"output is not HTML: it starts with {quoted(text, 40)}")
    if re.search(r"<[a-zA-Z/!?]", text[text.rfind(">") + 1 :]):
        return Verdict(False, "output is not HTML: it ends inside a tag")
    try:
        outline.feed(text)
        outline.close()
    except AssertionError:
        return Verdict(False, "output is not HTML: it has a broken declaration")
    if outline.bare_text:
        return Verdict(False, f"output has text outside its elements: {quoted(outline.bare_text, 40)}")
    return Verdict(outline.has_element, "output is HTML" if outline.has_element else "output has no HTML element")


@check("contains-html", needs_value=False)
def contains_html(trial: Trial) -> Verdict:
    """The output has a common HTML tag, or two lesser signs of HTML such as an entity and a comment."""
    found = sum(points for points, sign in _SIGNS_OF_HTML if re.search(sign, trial.text, re.IGNORECASE)) >= 2
    return Verdict(found, "output contains HTML" if found else "output contains no HTML")
