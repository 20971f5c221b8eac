"""Everything that answers a prompt, and the client that paces, retries and caches calls to it."""
