"""Benchmarks of ri beside its peers. README.md in this folder says how to run them, and has their targets."""
