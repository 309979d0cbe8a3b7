"""Every figure that the docs publish. Run one as `python -m benchmarks.NAME`."""
