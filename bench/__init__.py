"""Times whole commands side by side, and reports ratios. `docs/benchmarks.md` has the method."""
