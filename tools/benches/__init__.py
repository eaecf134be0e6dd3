"""The benchmarks, one to a file."""
