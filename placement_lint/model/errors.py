"""The one exception that callers are meant to see."""


class PlacementLintError(Exception):
    """The job could not be done. The message is one line, fit to show to a person."""
