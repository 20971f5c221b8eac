"""Doing the engine's work on Ray. Only `--ray` imports this.

Workers run the same `execute` and `score` as a local run. The driver keeps the store and the run's one Client, and each
call that a worker wants goes through it, so the cache, limits, retries and halting are those of a local run.
"""
