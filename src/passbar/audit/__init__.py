"""Finding the tests that are wrong: by probing, with an auditing model, and by mutating the prompt."""
