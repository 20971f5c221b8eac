"""Stands in for a judge model, so that the example needs no key.

It does not read the rubric. It passes a reply that is on the same subject as the question, which is a fair imitation of
a weak judge: a reply can be on the subject and still not answer.
"""

import json
import re
from typing import Any

SUBJECTS = {
    "cancelling": r"cancel",
    "late returns": r"\blate\b",
    "the deposit": r"deposit",
    "helmets and locks": r"helmet|\block\b",
    "punctures": r"puncture|flat|tyre",
    "opening hours": r"\bopen\b|\bclose\b",
    "accidents": r"accident|injury|hurt|crash",
    "privacy": r"customer|\bshare\b",
}


def subjects_of(text: str) -> set[str]:
    return {subject for subject, words in SUBJECTS.items() if re.search(words, text, re.IGNORECASE)}


def call_api(prompt: str, options: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
    reply = json.loads(prompt)[-1]["content"].rpartition("Output to check:")[2]
    shared = subjects_of(context["vars"]["question"]) & subjects_of(reply)
    reason = f"The question and the reply are both about {min(shared)}." if shared else "The reply is off the subject."
    verdict = {"reason": reason, "pass": bool(shared), "score": int(bool(shared))}
    return {"output": json.dumps(verdict), "model": "tidewheel-subjects-1", "cost": 0}
