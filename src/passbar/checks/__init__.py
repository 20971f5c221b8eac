"""Checks: each is a stateless function from a sample to a verdict, registered by name."""
