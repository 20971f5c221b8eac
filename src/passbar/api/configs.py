"""The options of `evaluate`."""

from dataclasses import dataclass
from typing import Any, Literal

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
    results_subfolder: str | None = None
    # Also write a report to RUN_ID.md, or RUN_ID.html, in this folder.
    file_output_dir: str | None = None
    file_type: Literal["html", "md"] | None = None
    # These shape DeepEval's own printout, and have no effect.
    display_option: Any = None
    truncate_passing_cases: bool = True
    inspect_after_run: bool = True

    def __post_init__(self) -> None:
        if self.file_type not in ("html", "md", None):
            raise ValueError(f'file_type must be "html" or "md", not {self.file_type!r}.')
