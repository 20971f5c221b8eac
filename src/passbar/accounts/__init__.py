"""Who may use a shared server, how they prove it, and the record of what they did."""
