"""Times the labelling page in Chromium, and datasets and sheets through the command.

python benchmarks/labelling.py [--cases 100000] [--queue 1000] [--keys 200]
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PASSBAR = [sys.executable, "-m", "passbar"]
WORDS = ["bike", "refund", "helmet", "deposit", "late", "return", "shop", "lock", "booking", "tyre", "the", "my", "a"]
# Several times faster than anyone reads.
KEY_GAP_SECONDS = 0.1
# From the key's own timestamp to just after the first frame that shows another item.
STOPWATCH = """() => {
  window.timings = [];
  const shown = () => document.querySelector(".answers")?.dataset.subject;
  addEventListener("keydown", (event) => {
    const before = shown();
    const painted = new MessageChannel();
    painted.port1.onmessage = () => timings.push(performance.now() - event.timeStamp);
    const look = () => (shown() && shown() !== before ? painted.port2.postMessage(0) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, true);
}"""


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


def timed(what: str, *arguments: object) -> None:
    started = time.perf_counter()
    process = subprocess.Popen([*PASSBAR, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{what} failed")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{what:<44}{wall:6.2f} s, {cpu:5.2f} s of CPU, {usage.ru_maxrss // 1024:4} MB", flush=True)


def datasets(count: int, chance: random.Random) -> None:
    with Path("cases.csv").open("w", newline="") as table, Path("cases.jsonl").open("w") as lines:
        writer = csv.writer(table)
        writer.writerow(["question", "expected_output", "__expected"])
        for number in range(count):
            question, answer, word = f"{number} {sentence(chance, 15)}", sentence(chance, 30), chance.choice(WORDS)
            writer.writerow([question, answer, f"icontains: {word}"])
            test = {"vars": {"question": question, "expected_output": answer}}
            print(json.dumps(test | {"assert": [{"type": "icontains", "value": word}]}), file=lines)
    timed(f"dataset import, {count:,} cases of CSV", "dataset", "import", "table", "cases.csv")
    timed(f"dataset import, {count:,} cases of JSONL", "dataset", "import", "lines", "cases.jsonl")
    with Path("cases.csv").open("a") as table:
        table.write("one more,case,\n")
    timed("import again, with one new row", "dataset", "import", "table", "cases.csv")
    timed("dataset diff", "dataset", "diff", "table")
    timed("dataset export to JSONL", "dataset", "export", "table", "out.jsonl")


def labelling(size: int, keys: int, chance: random.Random) -> None:
    traces = ({"input": f"{n} {sentence(chance, 30)}", "output": sentence(chance, 250)} for n in range(size))
    Path("traces.jsonl").write_text("\n".join(map(json.dumps, traces)))
    subprocess.run([*PASSBAR, "traces", "import", "traces.jsonl"], check=True, stdout=subprocess.DEVNULL)
    timed(f"queue create, {size:,} traces", "queue", "create", "q", "--traces", "--size", size)
    with subprocess.Popen([*PASSBAR, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            timings = press_keys(re.search(r"http://\S+:\d+", server.stdout.readline())[0], keys)
        finally:
            server.terminate()
    saved = len(json.loads(subprocess.check_output([*PASSBAR, "labels", "list", "--json"])))
    p95 = statistics.quantiles(timings, n=20)[-1]
    print(
        f"key to next item on screen: median {statistics.median(timings):.0f} ms, 95th percentile {p95:.0f} ms, "
        f"slowest {max(timings):.0f} ms; {saved} of {keys} labels stored"
    )
    timed("labels export to xlsx", "labels", "export", "labels.xlsx", "--queue", "q")
    timed("labels import from xlsx", "labels", "import", "labels.xlsx")


def press_keys(url: str, keys: int) -> list[float]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.goto(f"{url}/queues/q/label")
        page.wait_for_selector(".answers")
        page.evaluate(STOPWATCH)
        for number in range(keys):
            time.sleep(KEY_GAP_SECONDS)
            page.keyboard.press("pf"[number % 2])
            while page.evaluate("timings.length") <= number:
                time.sleep(0.02)
        page.wait_for_selector('#saving[data-count="0"]')
        return page.evaluate("timings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--queue", type=int, default=1000)
    parser.add_argument("--keys", type=int, default=200)
    options, chance = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["PASSBAR_HOME"] = str(Path(folder, "home"))
        labelling(options.queue, min(options.keys, options.queue - 1), chance)
        datasets(options.cases, chance)


if __name__ == "__main__":
    main()
