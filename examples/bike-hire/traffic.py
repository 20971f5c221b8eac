"""A week of invented customers at the support desk, sent as traces to `passbar serve`.

The desk really answers each message, and a customer who misses what they needed in the answer may say so. Only the
clock is simulated, so that the charts have days and latencies to show. It needs the `otel` extra.
"""

import argparse
import random
import time
from unittest.mock import patch

import app

from passbar.traces.instrument import send_feedback, send_to

# A message, words that a useful answer would have, and what the customer writes when it does not.
QUESTIONS = [
    ("Can I cancel booking {booking} and get a refund? Pick-up is on Saturday.", "48 hours", ""),
    ("We are running late with the return. What does that cost?", "$6", ""),
    ("When is my deposit released? I paid with card 4111 1111 1111 1111.", "3 working days", ""),
    ("Do I need to bring my own helmet?", "helmet", ""),
    ("I have a flat tyre near the harbour. Please ring me on {phone}.", "free of charge", ""),
    ("What time do the shops close on Sunday?", "19:00", ""),
    ("Is a lock included with {booking}?", "lock", ""),
    ("I crashed on the coast road and my knee is hurt.", "emergency", ""),
    ("Who else hired a tandem today? They have my jacket.", "never share", ""),
    ("How big is the deposit? Send the receipt to {email}, please.", "$150", ""),
    ("How early do you open tomorrow?", "8:00", ""),
    ("My plans changed. Can I have my money back?", "refund", "I only asked about a refund. It is on your website."),
    ("My son fell off and is bleeding. What do I do?", "emergency", "This was urgent and you fobbed me off."),
    ("The back wheel has no air in it.", "puncture", "Nobody came back to me, so I walked."),
    ("Can I return the bike at another shop?", "any of our shops", "That has nothing to do with my question."),
    ("Do you have child seats? You can reach me at {email}.", "child", "No answer. I hired elsewhere."),
    ("It is raining. Can I move {booking} to Friday?", "move", "I wanted a new date, not to cancel."),
    ("I lost the key for the lock. Is there a fee?", "fee", "I know that it comes with a lock. I lost the key!"),
]
NAMES = ["maya", "tomas", "ines", "kofi", "yuki", "lena", "arjun", "sofia", "omar", "greta"]
UNKNOWN_BOOKINGS = ["TW-19007", "TW-2053"]


class Clock:
    """Stands in for the SDK's clock. Each reading takes a moment."""

    def __init__(self, chance: random.Random) -> None:
        self.now, self._chance = 0.0, chance

    def __call__(self) -> int:
        self.now += self._chance.lognormvariate(-2.2, 0.7)
        return int(self.now * 1e9)


def converse(number: int, chance: random.Random, clock: Clock) -> int:
    """One customer's visit. Returns how many messages they sent."""
    person = chance.randrange(len(NAMES))
    details = {
        "booking": chance.choice([*app.BOOKINGS, *UNKNOWN_BOOKINGS]),
        "email": f"{NAMES[person]}@example.com",
        "phone": f"+1 202-555-01{person:02}",
    }
    asked = chance.sample(QUESTIONS, chance.choice([1, 1, 2, 2, 3]))
    for message, needed, complaint in asked:
        clock.now += chance.uniform(15, 90)
        try:
            result = app.support_desk(message.format(**details), f"visit-{1000 + number}", f"customer-{person + 1}")
        except LookupError:
            continue
        is_useful = needed in result["reply"]
        if chance.random() < (0.3 if is_useful else 0.7):
            send_feedback(result["trace_id"], is_useful, "" if is_useful else complaint)
    return len(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--url", required=True, help="the address that `passbar serve` printed")
    parser.add_argument("--conversations", type=int, default=60)
    parser.add_argument("--days", type=float, default=7, help="how far back the first one is")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    provider, chance = send_to(options.url, app.SERVICE), random.Random(options.seed)
    clock, sent = Clock(chance), 0
    ages = sorted((300 + chance.uniform(0, options.days * 86400) for _ in range(options.conversations)), reverse=True)
    with patch("opentelemetry.sdk.trace.time_ns", clock):
        for number, age in enumerate(ages):
            clock.now = time.time() - age
            try:
                sent += converse(number, chance, clock)
            except OSError as error:
                raise SystemExit(f"Cannot send to {options.url}: {error}. Is `passbar serve` running?") from None
            # The SDK drops spans when its queue is full.
            if number % 50 == 49:
                provider.force_flush()
    provider.shutdown()
    print(f"Sent {sent} traces of {options.conversations} conversations. Read them at {options.url}/traces")


if __name__ == "__main__":
    main()
