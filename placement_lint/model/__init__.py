"""Immutable typed values. Each remembers where it was written."""
