"""The table in `keys.toml`."""

from functools import cache

from placement_lint.model.settings import Deprecation, ImpliedTaint, Settings
from placement_lint.sources.tables import table


@cache
def default_settings() -> Settings:
    keys = table("inventory/keys")
    return Settings(
        taint_roles={key: role for role, names in keys["taints"].items() for key in names},
        deprecated_labels={k: Deprecation(**row) for k, row in keys["deprecated_labels"].items()},
        zonal_provisioners=frozenset(keys["zonal_provisioners"]),
        unattached_storage=tuple(keys["unattached_storage"]),
        noschedule_only=frozenset(keys["noschedule_only"]),
        implied_taints=tuple(ImpliedTaint(**row) for row in keys["implied_taints"]),
    )
