"""What changed between two runs, or two columns of one run, case by case."""
