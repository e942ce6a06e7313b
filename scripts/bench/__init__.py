"""Implements the sections of `benchmark.py`, which prints docs/performance.md."""
