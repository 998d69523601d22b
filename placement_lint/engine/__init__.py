"""The pipeline: read, render, extract, judge, filter."""
