"""Types and small pure helpers that every other layer shares."""
