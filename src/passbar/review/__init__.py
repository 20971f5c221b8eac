"""People reading outputs: criteria, labels, queues, error analysis, and the datasets that they lead to."""
