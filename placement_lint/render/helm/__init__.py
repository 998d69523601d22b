"""Renders charts with the real program, and finds the value or line behind a field."""
