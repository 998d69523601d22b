"""What each platform's kubelet leaves to pods. `docs/nodes.md` has the sources."""

import math
from collections.abc import Callable
from typing import NamedTuple

from placement_lint.inventory.kubelet import MIB, Kubelet
from placement_lint.inventory.machines.tables import InstanceType
from placement_lint.model.pool import Platform
from placement_lint.scheduling.machines import KARPENTER_MEMORY_SHARE

Brackets = tuple[tuple[float, float], ...]
"""Upper bounds, each with the share that is reserved of what lies between it and the last."""

_CPU = ((1000, 0.06), (2000, 0.01), (4000, 0.005), (math.inf, 0.0025))
_AKS_CPU = ((1000, 0.06), (2000, 0.04), (4000, 0.02), (math.inf, 0.01))
_MEMORY = ((4096, 0.25), (8192, 0.2), (16384, 0.1), (131072, 0.06), (math.inf, 0.02))
_SHARED_CORES = ("e2-micro", "e2-small", "e2-medium")
# What the kernel keeps differs by image and type. Too little is taken, so that room errs high.
_AFTER_KERNEL = 0.985
_FEWEST_AKS_PODS = 30


class _Reserved(NamedTuple):
    cpu: float
    memory: float
    eviction: float = 100


def allocatable(
    machine: InstanceType, platform: Platform, kubelet: Kubelet, by_karpenter: bool
) -> dict[str, int]:
    """Karpenter launches by its own reckoning, which is lower than what a node then reports."""
    pods = _pods(machine, kubelet)
    memory = machine.memory * _AFTER_KERNEL
    reserved = _RESERVED[platform](machine, pods)
    if by_karpenter:
        graviton = 64 if platform == "eks" and machine.arch == "arm64" else 0
        memory = math.floor((machine.memory - graviton) * KARPENTER_MEMORY_SHARE)
        if platform == "aks":
            reserved = _Reserved(reserved.cpu, _taxed(machine.memory, _MEMORY), 750)
    cpu = machine.cpu * 1000 - (kubelet.system_cpu or 0) - _either(kubelet.kube_cpu, reserved.cpu)
    memory -= (kubelet.system_memory or 0) + _either(kubelet.kube_memory, reserved.memory)
    memory -= _either(kubelet.eviction_memory, reserved.eviction)
    room = {"cpu": max(math.ceil(cpu), 0), "memory": max(int(memory), 0) * MIB}
    return room if pods is None else room | {"pods": pods * 1000}


def _pods(machine: InstanceType, kubelet: Kubelet) -> int | None:
    pods = kubelet.max_pods
    if pods is None and kubelet.pods_by_addresses:
        pods = machine.addresses
    if pods is not None and kubelet.pods_per_core:
        return min(pods, kubelet.pods_per_core * machine.cpu)
    return pods


def _either(written: float | None, default: float) -> float:
    return default if written is None else written


def _taxed(amount: float, brackets: Brackets) -> float:
    tax, lower = 0.0, 0.0
    for upper, share in brackets:
        tax += max(min(amount, upper) - lower, 0) * share
        lower = upper
    return round(tax, 6)


def _eks(machine: InstanceType, pods: int | None) -> _Reserved:
    """Images differ in which limit they reserve for, so the lower one is taken."""
    addresses = machine.addresses or 0
    counted = min(addresses, 110 if machine.cpu < 30 else 250) if pods is None else pods
    return _Reserved(_taxed(machine.cpu * 1000, _CPU), 255 + 11 * min(counted, addresses))


def _gke(machine: InstanceType, pods: int | None) -> _Reserved:
    cpu = 1060 if machine.name in _SHARED_CORES else _taxed(machine.cpu * 1000, _CPU)
    return _Reserved(cpu, _taxed(machine.memory, _MEMORY))


def _aks(machine: InstanceType, pods: int | None) -> _Reserved:
    memory = min(machine.memory / 4, 50 + 20 * (pods or _FEWEST_AKS_PODS))
    return _Reserved(_taxed(machine.cpu * 1000, _AKS_CPU), memory)


_RESERVED: dict[Platform, Callable[[InstanceType, int | None], _Reserved]] = {
    "eks": _eks,
    "gke": _gke,
    "aks": _aks,
    "openshift": lambda machine, pods: _Reserved(500, 1024),
    "": lambda machine, pods: _Reserved(0, 0),
}
