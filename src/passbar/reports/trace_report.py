"""Traces in the terminal: a list, one trace as a conversation, and the totals of scoring."""

from collections import Counter
from collections.abc import Mapping, Sequence

from passbar.core.intervals import wilson
from passbar.core.results import Outcome
from passbar.core.text import as_text, excerpt, plural
from passbar.core.traces import Trace, Turn
from passbar.reports.figures import dollars, duration, interval, local_time, percent
from passbar.reports.terminal import Terminal, table, text
from passbar.traces.reading import TraceDetail

_FEEDBACK = {-1: (Outcome.FAIL, "negative"), 1: (Outcome.PASS, "positive")}
# What the id, time, latency, feedback and the gaps between columns take.
_FIXED_WIDTH = 57


def print_list(terminal: Terminal, traces: Sequence[Trace], total: int) -> None:
    width = max((terminal.console.width - _FIXED_WIDTH) // 2, 12)
    grid = table("Trace", "Started", "Input", "Output", "Latency", "Feedback", right=(4,))
    for trace in traces:
        output = text(excerpt(trace.final_output or "", width))
        if trace.error:
            output = terminal.mark(Outcome.ERROR, excerpt(trace.final_output or trace.error_message or "", width - 2))
        grid.add_row(
            trace.trace_id[:12],
            local_time(trace.started_at),
            text(excerpt(trace.user_input or "", width)),
            output,
            duration(trace.latency_ms),
            terminal.mark(*_FEEDBACK[trace.feedback]) if trace.feedback else "",
        )
    terminal.show(grid)
    terminal.line(text(f"{len(traces):,} of {plural(total, 'trace')}. `passbar traces show ID` reads one.", "dim"))


def _print_turn(terminal: Terminal, turn: Turn) -> None:
    lines = turn.text.splitlines()
    if turn.kind == "retrieval":
        title = f"Retrieved {plural(len(turn.documents), 'document')} with {turn.name}"
        lines = lines if turn.failed else [f"- {excerpt(document.text, 400)}" for document in turn.documents]
    elif turn.kind == "tool":
        title = f"Tool {turn.name} {excerpt('' if turn.arguments is None else as_text(turn.arguments))}"
    else:
        title = turn.kind.capitalize() + (" (earlier)" if turn.earlier else " (on the way)" if turn.name else "")
    is_main = turn.kind in ("user", "assistant") and not turn.earlier and not turn.name
    terminal.line()
    terminal.line(text(title, "red" if turn.failed else "bold" if is_main else "dim"))
    for line in [excerpt(turn.text)] if turn.kind == "system" else lines:
        terminal.line(text(line, "" if is_main else "dim"), indent=2)


def print_trace(terminal: Terminal, detail: TraceDetail, spans: bool) -> None:
    trace = detail.trace
    tokens = f"{trace.input_tokens:,} tokens in, {trace.output_tokens:,} out" if trace.llm_calls else None
    cost = None if trace.cost is None else dollars(trace.cost)
    facts = (trace.project, local_time(trace.started_at), duration(trace.latency_ms), trace.model, tokens, cost)
    terminal.line(text(f"Trace {trace.trace_id}", "bold"))
    terminal.line(text(", ".join(filter(None, facts)), "dim"))
    if spans:
        grid = table("Span", "Kind", "Start", "Took", "", right=(2, 3))
        for step in detail.steps:
            start_ms = max(step.span.start_ns / 1e6 - trace.started_at * 1e3, 0)
            took_ms = max(step.span.end_ns - step.span.start_ns, 0) / 1e6
            fault = "" if step.error is None else terminal.mark(Outcome.ERROR, excerpt(step.error, 60))
            name = text("  " * min(step.depth, 12) + excerpt(step.span.name, 60))
            grid.add_row(name, step.kind, duration(start_ms), duration(took_ms), fault)
        terminal.line()
        terminal.show(grid)
    for turn in () if spans else detail.turns:
        _print_turn(terminal, turn)
    if detail.feedback or detail.scores:
        terminal.line()
    for one in detail.feedback:
        outcome, word = _FEEDBACK.get(one.sentiment, (Outcome.UNCHECKED, as_text(one.value)))
        terminal.line(terminal.mark(outcome, f"{one.name}: {word}"), f' "{one.comment}"' if one.comment else "")
    for score in detail.scores:
        terminal.line(terminal.mark(score.outcome, score.name), text(f" {excerpt(score.reason)}", "dim"))


def print_score_totals(terminal: Terminal, counts: Mapping[str, Counter[Outcome]]) -> None:
    grid = table("Check", "Passed", "Failed", "Errors", "Pass rate", "95% interval", right=range(1, 6))
    for name, count in counts.items():
        rate = wilson(count[Outcome.PASS], count.total())
        figures = (f"{count[outcome]:,}" for outcome in (Outcome.PASS, Outcome.FAIL, Outcome.ERROR))
        grid.add_row(text(name), *figures, percent(rate.value), interval(rate))
    terminal.show(grid)
