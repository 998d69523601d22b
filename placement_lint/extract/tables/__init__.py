"""Tables of known keys, kept as data beside this file."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from placement_lint.model.settings import Deprecation, Settings


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def default_settings() -> Settings:
    keys = table("keys")
    return Settings(
        taint_roles={key: role for role, names in keys["taints"].items() for key in names},
        deprecated_labels={k: Deprecation(**row) for k, row in keys["deprecated_labels"].items()},
        zonal_provisioners=frozenset(keys["zonal_provisioners"]),
    )
