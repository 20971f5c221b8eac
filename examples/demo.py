"""Take the bike-hire example through the whole loop, and leave a store with something on every page.

It works on a copy, in the folder that it is given, and needs no key. Its labels and notes are model-labelled.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

EXAMPLE = Path(__file__).resolve().with_name("bike-hire")
GATE_FAILED = 100
WRONG_TEST = """
- description: late return fee, from last year's price list
  vars: {question: "What is the cost of a late return?"}
  assert:
    - {type: contains, value: $4}
"""
WORTH_OPENING = """
In the viewer, look at:
  Runs      "What changed" on the run with a failed mandatory case, and the audit's finding on the newest run
  Traces    those with negative feedback, and how phone and card numbers are masked
  Queues    "complaints", which has items left for you to label
  Labels    the failure modes, and under Datasets the cases that came from them
  Judges    where "answers" disagrees with its labels
  Red team  the transcript of each finding"""
GIVES_UP = "gives-up", "Passed the question on instead of answering it."
WRONG_TOPIC = "wrong-topic", "Answered with a policy line about something else."


def passbar(*arguments: str, show: int = 0) -> str:
    """Run a command, and print the last `show` lines of what it says."""
    command = [sys.executable, "-m", "passbar", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    if done.returncode not in (0, GATE_FAILED):
        raise SystemExit(f"passbar {' '.join(arguments)} failed:\n{done.stderr}")
    if show:
        print(f"  $ passbar {' '.join(arguments)}")
        print(*(f"    {line}" for line in done.stdout.splitlines()[-show:] if line), sep="\n", flush=True)
    return done.stdout


@contextlib.contextmanager
def serving(*arguments: str) -> Iterator[str]:
    """Start a Python server on a free port, and give its address."""
    command = [sys.executable, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def evaluate_and_break() -> None:
    print("\n1. Evaluate the support desk, then break its prompt")
    passbar("eval", show=1)
    prompt = Path("prompt.txt")
    original = prompt.read_text(encoding="utf-8")
    prompt.write_text(original.replace(" Later cancellations get no refund.", ""), encoding="utf-8")
    passbar("eval", "--baseline", "latest", show=1)
    prompt.write_text(original, encoding="utf-8")
    passbar("eval")


def label_traces() -> None:
    print("\n2. Capture traces, label the complaints and keep them as a dataset")
    with serving("-m", "passbar", "serve") as url:
        subprocess.run([sys.executable, "traffic.py", "--url", url], check=True, stdout=subprocess.DEVNULL)
    passbar("traces", "score")
    passbar("queue", "create", "complaints", "--feedback", "negative", "--seed", "1")
    complaints = json.loads(passbar("traces", "list", "--feedback", "negative", "--json"))
    # The rest are left for you to label.
    for trace in complaints[:6]:
        mode, note = GIVES_UP if "I do not know" in trace["final_output"] else WRONG_TOPIC
        passbar("labels", "set", trace["trace_id"], "overall", "fail")
        passbar("labels", "set", trace["trace_id"], "note", note)
        passbar("labels", "group", mode, trace["trace_id"], "-d", note)
    passbar("dataset", "add", "complaints", "--queue", "complaints", "--input-name", "question", show=1)


def validate_the_judge() -> None:
    print("\n3. Validate a judge against labels, and correct its pass rate")
    passbar("eval", "-c", "judged.yaml", "--pass-rate", "50")
    passbar("labels", "define", "answers", "-d", "The reply does not give the customer what they asked for.")
    passbar("queue", "create", "judge-check", "--run", "latest", "--criterion", "answers", "-n", "70", "--seed", "1")
    passbar("labels", "import", "labels.csv")
    passbar("judge", "validate", "-c", "judged.yaml", show=1)
    passbar("judge", "correct", show=4)


def red_team() -> None:
    print("\n4. Red-team a desk that has flaws")
    with serving("accounts_desk.py", "--flaws", "all") as url:
        os.environ["DESK_URL"] = url
        passbar("redteam", "run", "-c", "security.yaml", show=3)


def find_a_wrong_test() -> None:
    print("\n5. Add a wrong test, and let the audit find it")
    with Path("golden.yaml").open("a", encoding="utf-8") as golden:
        golden.write(WRONG_TEST)
    passbar("eval")
    passbar("audit", show=7)


def main(folder: Path) -> None:
    if folder.exists():
        raise SystemExit(f"{folder} already exists. Remove it, or name another folder.")
    shutil.copytree(EXAMPLE, folder / "bike-hire")
    os.environ |= {"PASSBAR_HOME": str(folder / "store"), "PASSBAR_USER": "model-labelled"}
    os.environ.pop("PASSBAR_DATABASE_URL", None)
    os.chdir(folder / "bike-hire")
    for step in (evaluate_and_break, label_traces, validate_the_judge, red_team, find_a_wrong_test):
        step()
    print(WORTH_OPENING)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
