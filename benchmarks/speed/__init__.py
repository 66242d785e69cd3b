"""Whole commands beside their peers and their floors. See docs/benchmarks.md."""
