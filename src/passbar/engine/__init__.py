"""The one engine: `produce` a sample, `score` it, and gate the run."""
