"""Looking up a published price. Run as a script, it answers a line of JSON with a line of JSON until its input ends.

It imports nothing of Passbar's, so that it is ready sooner.
"""

import json
import sys


def look_up(vendor: str | None, model: str, counts: list[int]) -> float | None:
    """Dollars for these input, output, cache-read and cache-write tokens, or None if the model is not listed."""
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=counts[0], output_tokens=counts[1], cache_read_tokens=counts[2], cache_write_tokens=counts[3]
    )
    try:
        return float(genai_prices.calc_price(usage, model, provider_id=vendor).total_price)
    except (LookupError, ValueError):
        return None


def _serve() -> None:
    import gc

    # Loading the list makes many objects and no garbage.
    gc.disable()
    look_up(None, "", [0, 0, 0, 0])
    gc.freeze()
    gc.enable()
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(look_up(*json.loads(line))), flush=True)


if __name__ == "__main__":
    _serve()
