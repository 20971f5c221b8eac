"""promptfoo's suite format, translated into a plan."""
