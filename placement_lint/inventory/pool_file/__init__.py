"""Our own file of pools: its format, and how it is written, compared and updated."""
