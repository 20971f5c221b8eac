"""The Python API: it turns test cases and metrics into cases and checks, and runs them on the engine."""
