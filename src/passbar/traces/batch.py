"""What every way in hands to `ingest`."""

from msgspec import Struct

from passbar.core.traces import Feedback, Log, Span


class Batch(Struct):
    """Not yet masked."""

    spans: list[Span] = []
    logs: list[Log] = []
    feedback: list[Feedback] = []
    # Why each record that was left out could not be used.
    rejected: list[str] = []

    def add(self, other: "Batch") -> None:
        self.spans += other.spans
        self.logs += other.logs
        self.feedback += other.feedback
        self.rejected += other.rejected

    def __len__(self) -> int:
        return len(self.spans) + len(self.logs) + len(self.feedback)
