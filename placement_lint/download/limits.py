"""How much a download may take."""

CHART_BYTES = 100 << 20
"""Unpacked. Helm refuses more too."""
FILE_BYTES = 200 << 20
"""A remote manifest, or the index of a Helm repository."""
GIT_BYTES = 1 << 30
FILES = 200_000
SILENCE_SECONDS = 30
SECONDS = 300
"""For one request, or one run of a program."""
PAUSES = (0.5, 2.0)
"""The seconds before each further try."""
AT_ONCE = 8
