"""Timings in a real browser. Run each from the repository root: `python -m benchmarks.<name>`."""
