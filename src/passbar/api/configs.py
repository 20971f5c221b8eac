"""The options of `evaluate`."""

from dataclasses import dataclass

from passbar.api.record import Record


@dataclass
class AsyncConfig(Record):
    # False makes one call at a time.
    run_async: bool = True
    # Seconds between the start of one case and the next.
    throttle_value: float = 0
    # A hard cap on calls in flight. Without one, concurrency adapts to each judge.
    max_concurrent: int | None = None

    def __post_init__(self) -> None:
        if self.throttle_value < 0 or (self.max_concurrent is not None and self.max_concurrent < 1):
            raise ValueError("max_concurrent must be at least 1, and throttle_value at least 0.")


@dataclass
class CacheConfig(Record):
    """If either is false, the cache is neither read nor written."""

    write_cache: bool = True
    use_cache: bool = True


@dataclass
class ErrorConfig(Record):
    """A judge's error never stops a batch and never passes, whatever these say."""

    # Make a missing field an error of its case, instead of refusing the batch.
    ignore_errors: bool = False
    # Leave out a metric for the cases that lack a field it needs.
    skip_on_missing_params: bool = False


@dataclass
class DisplayConfig(Record):
    show_indicator: bool = True
    print_results: bool = True
    # Print a row for each case as well as the failures.
    verbose_mode: bool | None = None
    # Also write the run to RUN_ID.json in this folder.
    results_folder: str | None = None
