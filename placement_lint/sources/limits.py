"""How much input is too much. Each is far above what real repositories and cluster dumps hold."""

FILE_BYTES = 256 * 1024 * 1024
ENTRIES = 10_000_000
"""Lines, commas, brackets and dashes in one file. A tree's memory grows with these, not bytes."""
DOCUMENTS = 200_000
DEPTH = 200
ALIASED_VALUES = 1_000_000
"""Values that the aliases of one file may add, were they written out."""
ALIASED_PER_CHARACTER = 50
"""The same for a small file. kubectl has such a ratio too, and a stricter one."""
EMBEDDING = 4
"""Levels of YAML inside strings."""
RENDER_SECONDS = 60
JSONNET_SECONDS = 5

_ENTRY_MARKS = ("\n", ",", "[", "{", "- ", "? ")


def excess(text: str) -> str:
    """Why the text is too much to parse, as a clause; empty if it is not."""
    if len(text) > ENTRIES and sum(map(text.count, _ENTRY_MARKS)) > ENTRIES:
        return f"it has more than {ENTRIES:,} lines and entries"
    if len(text) > DOCUMENTS and text.count("\n---") + text.count("\n...") > DOCUMENTS:
        return f"it has more than {DOCUMENTS:,} documents"
    return ""
