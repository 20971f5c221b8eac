"""The parts of a prompt that give no orders: examples, and texts that the model is to work on."""

import re

_KINDS = r"example|sample|bad|wrong|incorrect|never_|e-?mail|document|article|ticket|transcript|input|message|review"
_ASIDE = re.compile(
    rf"<(?P<tag>\w*?(?:{_KINDS})\w*)\b[^<>]*>.*?</(?P=tag)>"
    r'|""".*?"""'
    # A label such as "Bad example:" or "Email:" covers the rest of its line, or else the paragraph below it.
    rf"|^[ \t#*-]*(?P<label>(?:\w+ )?(?:{_KINDS})s?(?: \w+)?)\**:\**[ \t]*(?:[^\n]+|\n.*?(?=\n[ \t]*\n|\Z))"
    r"|^[ \t]*>[^\n]*",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_EXAMPLE = re.compile(r"example|sample|bad|wrong|incorrect", re.IGNORECASE)
_ABOUT_THE_TASK = re.compile(r"rule|format|style|polic|length|limit|guide|instruction|^(?:each|every)", re.IGNORECASE)


def asides_in(prompt: str) -> list[tuple[range, bool]]:
    """Where each one stands, and whether it is an example. A text to work on gives facts, but an example does not."""
    found = []
    for aside in _ASIDE.finditer(prompt):
        name = aside["tag"] or aside["label"] or ""
        is_example = bool(_EXAMPLE.search(name))
        # "Ticket: at most 20 words" describes a field, and a quoted prompt may be the whole prompt.
        is_inline = bool(aside["label"]) and "\n" not in aside[0]
        if not _ABOUT_THE_TASK.search(name) and (is_example or not is_inline) and len(aside[0]) < len(prompt.strip()):
            found.append((range(*aside.span()), is_example))
    return found
