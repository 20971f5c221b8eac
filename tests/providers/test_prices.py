import subprocess
import sys

import pytest

from passbar.providers.price_worker import look_up

ASK = """
import asyncio, sys
from passbar.core.results import Usage
from passbar.providers import prices
{before}
prices.start_loading()
asyncio.run(prices.loaded())
{after}
for model, tokens in (("gpt-4o", 1000), ("gpt-4o", 300_000), ("no such\\nmodel", 1)):
    print(prices.price("openai", model, Usage(tokens, 10)))
print("genai_prices" in sys.modules)
"""


@pytest.mark.parametrize(
    ("before", "after", "loaded_here"),
    [
        ("", "", False),
        ("", "prices._workers[0]._process.kill(); prices._workers[0]._process.wait()", True),
        (
            "import signal; signal.signal(signal.SIGPIPE, signal.SIG_DFL)",
            "prices._workers[0]._process.kill(); prices._workers[0]._process.wait()",
            True,
        ),
        ("sys.executable = '/missing/python'", "", True),
        ("sys.executable = '/usr/bin/frozen-app'", "", True),
    ],
)
def test_prices_are_the_same_from_the_second_process_or_without_it(before, after, loaded_here):
    code = ASK.format(before=before, after=after)
    done = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True, text=True)
    small, large, *rest = done.stdout.split()
    expected = [look_up("openai", "gpt-4o", [tokens, 10, 0, 0]) for tokens in (1000, 300_000)]
    assert [float(small), float(large)] == pytest.approx(expected)
    assert (rest, done.stderr) == (["None", str(loaded_here)], "")
