"""Numbered steps, applied in order. Each has frozen copies of its tables and is never edited once released."""
