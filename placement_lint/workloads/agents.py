"""Tells per-node agents and run-to-completion jobs from other workloads."""

import re
from collections.abc import Iterable

from placement_lint.model.document import Field
from placement_lint.model.pod import Pod
from placement_lint.sources.tables import table

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")


def _words(names: Iterable[str]) -> str:
    return "-".join(("", *(word.lower() for name in names for word in _WORD.findall(name)), ""))


def _has_any(words: str, names: Iterable[str]) -> bool:
    return any(f"-{name}-" in words for name in names)


def _surroundings(holder: Field) -> list[Field]:
    """The holder and all around it, through any strings that hold it."""
    fields = [holder, *holder.ancestors()]
    host = holder.document.host
    return fields if host is None else fields + _surroundings(host)


def _context(holder: Field) -> str:
    """The words of a fragment's keys, of its object's kind and name, and of its path."""
    fields = _surroundings(holder)
    document = fields[-1].document
    keys = [field.name for field in fields if isinstance(field.name, str)]
    keys = [key for key in keys if key.lower() != "nodeplacement"]
    return _words((*keys, document.kind, document.name, *document.home.split("/")[-4:]))


def _mode(holder: Field) -> str:
    """What the nearest `kind: DaemonSet`, `mode: deployment` or the like says."""
    known = table("workloads/agents")
    modes = (
        field[key].raw.lower() for field in _surroundings(holder) for key in known["mode_keys"]
    )
    return next((mode for mode in modes if mode in known["agent_modes"] + known["other_modes"]), "")


def use_of(holder: Field) -> tuple[bool, bool | None]:
    """Whether a fragment configures a per-node agent, and whether its pods keep running."""
    known = table("workloads/agents")
    if mode := _mode(holder):
        return mode in known["agent_modes"], True
    words = _context(holder).replace("daemon-set", "daemonset")
    services = (name for service in known["services"].values() for name in service["names"])
    has_replicas = any(
        (holder[key].integer or 0) > 1 for key in table("workloads/fragments")["replica_keys"]
    )
    if not has_replicas and _has_any(words, (*known["names"], *services)):
        return True, True
    return False, False if _has_any(words, known["job_names"]) else None


def devices_served(holder: Field, pod: Pod) -> set[str]:
    """The devices whose taints a fragment's chart is likely to tolerate.

    A label such as `nvidia.com/gpu.present` is how a device's agent finds its nodes.
    """
    known, keys = table("workloads/agents"), {demand.key for demand in pod.demands}
    is_named = _has_any(_context(holder), known["device_agents"])
    return {device for device in known["devices"] if is_named or f"{device}.present" in keys}


def node_service(name: str, spec: Field) -> str:
    """What every node needs this DaemonSet for, or the empty string."""
    images = (item["image"].raw.rpartition("/")[2] for item in spec["containers"].items())
    words = _words((name, *images))
    paths = [volume.at("hostPath.path").raw for volume in spec["volumes"].items()]
    for service, signs in table("workloads/agents")["services"].items():
        prefixes = tuple(signs["host_paths"])
        names = (*signs["names"], *signs.get("images", ()))
        if _has_any(words, names) or any(path.startswith(prefixes) for path in paths):
            return str(service)
    return ""


def device_of(service: str) -> str:
    return str(table("workloads/agents")["services"].get(service, {}).get("device", ""))
