"""The server: pages, the JSON API and the shell that features share."""
