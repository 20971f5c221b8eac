"""Datasets: named, immutable versions of cases."""
