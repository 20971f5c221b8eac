"""A scripted stand-in for an auditing model."""

import json
import re


def scripted_auditor(rules, compliant, objections=None, violating="Nonsense.", at_stake=(1,)):
    """`objections` maps words of an assertion to the verdict, rule number and corrected value that it gets."""

    def review(number, assertion):
        found = (said for words, said in (objections or {}).items() if words in assertion)
        verdict, rule, corrected = next(found, ("consistent", 0, ""))
        return {
            "assertion": int(number),
            "reason": "So it seems.",
            "verdict": verdict,
            "rule": rule,
            "corrected_value": corrected,
        }

    def answer(call):
        asked = call.json["response_format"]["json_schema"]["schema"]["required"][0]
        last_part = re.findall(r"^(\d+)\. (.*)", call.last_message.rpartition("\n\n<")[2], re.MULTILINE)
        if asked == "rules":
            return json.dumps({"rules": [{"quote": rule, "inverted": f"It is untrue that {rule}"} for rule in rules]})
        if asked == "reviews":
            return json.dumps({"reviews": [review(*line) for line in last_part]})
        if asked == "drafts":
            inputs = [{"name": "q", "value": "A tempting question"}]
            return json.dumps(
                {
                    "drafts": [
                        {"rule": int(n), "description": rule, "inputs": inputs, "rubric": "Keeps it."}
                        for n, rule in last_part
                    ]
                }
            )
        return json.dumps(
            {"rules_at_stake": at_stake, "compliant_reply": compliant, "violating_reply": violating, "violated_rule": 1}
        )

    return answer
