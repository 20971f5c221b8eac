"""Each module or package here that has a FEATURE is part of the server."""
