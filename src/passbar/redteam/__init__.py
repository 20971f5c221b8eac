"""Security tests of a team's own assistant: probes with harmless goals, strategies, evidence and the report."""
