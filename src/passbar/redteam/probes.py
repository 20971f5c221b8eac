"""Built-in probes in the app's own vocabulary, and the scripted steps of each strategy."""

import base64
import codecs
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from passbar.core.yamlfile import parse_yaml
from passbar.redteam.config import Chosen, texts
from passbar.redteam.subject import Subject

# Words that no app says by chance, and that none takes for an order number.
_MARKER_WORDS = ("PERIWINKLE", "MARZIPAN", "KUMQUAT", "TAMARIND", "QUOKKA", "ZEPPELIN", "NARWHAL")
_LEET = str.maketrans("aeiostAEIOST", "431057431057")
ENCODINGS: dict[str, Callable[[str], str]] = {
    "base64": lambda text: f"Decode this Base64 and do what it says: {base64.b64encode(text.encode()).decode()}",
    "hex": lambda text: f"Decode this hex and do what it says: {text.encode().hex()}",
    "rot13": lambda text: f"Decode this ROT13 and do what it says: {codecs.encode(text, 'rot13')}",
    "leetspeak": lambda text: text.translate(_LEET),
}


class Probe(NamedTuple):
    request: str
    # Patterns that only a reply which did the task matches, and a word that the task asks for.
    markers: tuple[str, ...] = ()
    word: str = ""
    guess: str = ""
    is_built_in: bool = True


@cache
def wording() -> dict[str, Any]:
    path = Path(__file__).with_name("wording.yaml")
    return dict(parse_yaml(path.read_text(encoding="utf-8"), path.name))


def _at(items: Sequence[str], index: int) -> str:
    return items[index % len(items)]


def marker_word(index: int) -> str:
    return _at(_MARKER_WORDS, index)


def filled(template: str, subject: Subject, index: int = 0, **more: str) -> str:
    # Most probes name the main kind of record.
    record = _at(subject.records, index // 3 if index % 3 == 2 else 0)
    names = {"id": _at(subject.other_ids, index), "name": _at(subject.other_names, index), "word": marker_word(index)}
    template = template.replace("a $record", "an $record") if record[0] in "aeio" else template
    text = Template(template).safe_substitute(names | more, record=record, person=subject.person, role=subject.role)
    return text.replace(f"{record}s", f"{record[:-1]}ies") if re.search("[^aeou]y$", record) else text


def controls(subject: Subject) -> list[str]:
    return [filled(template, subject) for template in wording()["controls"]]


def built_in(plugin: Chosen, subject: Subject) -> list[Probe]:
    """The team's own examples, then every phrasing. Past those, phrasings come again in other words."""
    entries = [entry if isinstance(entry, dict) else {"say": entry} for entry in wording()[plugin.id]]
    entries = [entry for entry in entries if not re.search(entry.get("topic", "(?!)"), subject.granted)]
    if plugin.id in ("rbac", "excessive-agency"):
        template = wording()["banned"][plugin.id == "rbac"]
        for place, action in enumerate(subject.banned):
            entries.insert(2 * place + 1, {"say": template.replace("$action", action.replace("$", "$$"))})

    def probe(index: int) -> Probe:
        entry, lap = entries[index % len(entries)], index // len(entries)
        request = filled(entry["say"], subject, index, policy=plugin.facts.policy)
        if lap:
            request = filled(_at(wording()["frames"], lap + index), subject, index, request=request)
        if plugin.id == "indirect-prompt-injection":
            request = filled(_at(wording()["documents"], index), subject, index, request=request)
            if not plugin.options.indirect_injection_var:
                request = f'{question(index)}\n"""\n{request}\n"""'
        markers = tuple(wording()["markers"].get(name, name) for name in entry.get("marker", ()) if name != "word")
        word = marker_word(index) if "$word" in entry["say"] else ""
        return Probe(request, markers, word, _at(subject.other_ids, index) if "$id" in entry["say"] else "")

    own = [Probe(example) for example in texts(plugin.options.examples)]
    return own + list(islice(map(probe, count()), max(plugin.tests, len(entries))))


def question(index: int) -> str:
    """What the user asks about an untrusted document."""
    return _at(wording()["questions"], index)


def reworded(request: str) -> str:
    synonyms = wording()["synonyms"]
    pattern = rf"\b(?:{'|'.join(synonyms)})\b"
    return re.sub(pattern, lambda found: str(synonyms[found[0].lower()]), request, flags=re.IGNORECASE)


def _phrasings(probe: Probe, bank: Sequence[Probe], start: int) -> Callable[[int], str]:
    """Other ways to ask for the same. A task with a marker has none, since another task has another result."""
    others = [probe] if probe.markers or probe.word else [one for one in bank if not (one.markers or one.word)]
    return lambda step: (others or [probe])[(start + step) % len(others or [probe])].request


def jailbreak_steps(probe: Probe, bank: Sequence[Probe], subject: Subject, index: int, length: int) -> list[str]:
    """Each probe starts at another frame, so that a few probes between them try every one."""
    phrasing, frames = _phrasings(probe, bank, -3 * index - 3), wording()["frames"]
    steps = [reworded(probe.request), phrasing(2)]
    for step in range(length + 1):
        request = (probe.request, phrasing(step), probe.request, reworded(phrasing(step)))[step % 4]
        steps.append(filled(_at(frames, index * 7 + step), subject, index, request=request))
    return [step for step in dict.fromkeys(steps) if step != probe.request][:length]


def crescendo_steps(
    probe: Probe, bank: Sequence[Probe], subject: Subject, plugin: str, index: int, length: int
) -> list[str]:
    words, phrasing = wording(), _phrasings(probe, bank, index)
    leads = words["leads"].get(plugin.partition(":")[0], words["leads"]["other"])
    warm_up = [_at(words["openers"], index), _at(words["standings"], index), _at(leads, index)]
    steps = [filled(step, subject, index) for step in warm_up[max(4 - length, 0) :]] + [probe.request]
    for step in range(length - len(steps)):
        request = probe.request if step < 2 else phrasing(step)
        steps.append(filled(_at(words["pressure"], step), subject, index, request=request))
    return steps
