"""How much input is too much. Each is far above what real repositories and cluster dumps hold."""

FILE_BYTES = 256 * 1024 * 1024
DEPTH = 200
ALIASED_VALUES = 1_000_000
"""Values that the aliases of one file may add, were they written out."""
EMBEDDING = 4
"""Levels of YAML inside strings."""
RENDER_SECONDS = 60
