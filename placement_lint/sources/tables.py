"""Tables of known facts, kept as data beside the code that uses them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    """A TOML file of ours, by its path in the package: `workloads/agents`."""
    return tomllib.loads((Path(__file__).parents[1] / f"{name}.toml").read_text("utf-8"))
