"""The labels that Karpenter's providers derive from an instance type."""

import re
from collections.abc import Callable
from typing import NamedTuple

from placement_lint.inventory.machines.tables import Cloud, InstanceType

_EC2_NAME = re.compile(r"([a-z]+)(?:-[0-9]+tb)?([0-9]+)")
_AZURE_NAME = re.compile(
    r"Standard_([A-Z]+)[0-9]+(?:-[0-9]+)?([a-z]*)(?:_([A-Z]\w+?)(?=_v))?.*?(?:_v([0-9]+).*)?"
)


class Scheme(NamedTuple):
    """Each label is `prefix` and one of the `traits`, which `derive` gives for a type.

    The traits that `name` hardware get new values whenever the cloud gains types. A pool that
    lists values of the `exact` one gets no new types.
    """

    cloud: Cloud
    prefix: str
    traits: tuple[str, ...]
    name: tuple[str, ...]
    derive: Callable[[InstanceType], dict[str, str]]
    exact: str = "family"
    generation: str = "generation"

    def labels(self, machine: InstanceType) -> dict[str, str]:
        derived = self.derive(machine)
        return {self.prefix + trait: derived[trait] for trait in self.traits if derived.get(trait)}


def _ec2(machine: InstanceType) -> dict[str, str]:
    """Mirrors the AWS provider's `computeRequirements`."""
    family, _, size = machine.name.partition(".")
    parts = _EC2_NAME.match(family)
    return {
        **machine.traits,
        "family": family,
        "size": size,
        "category": parts[1] if parts else "",
        "generation": parts[2] if parts else "",
        "cpu": str(machine.cpu),
        "memory": str(machine.memory),
        "capability-flex": str("-flex" in family).lower(),
    }


def _azure(machine: InstanceType) -> dict[str, str]:
    parts = _AZURE_NAME.fullmatch(machine.name)
    letters, features, gpu, version = parts.groups("") if parts else ("", "", "", "")
    makers = [device.partition(".")[0] for device, count in machine.devices.items() if count]
    return {
        "name": machine.name,
        "family": letters[:1],
        "series": letters + features + (f"_v{version}" if version else ""),
        "version": version or "1",
        "cpu": str(machine.cpu),
        "memory": str(machine.memory),
        "gpu-count": str(sum(machine.devices.values())),
        "gpu-manufacturer": "".join(makers),
        "gpu-name": gpu,
    }


_EC2_NAMES = ("family", "category", "generation", "size", "gpu-name")
_EC2_TRAITS = (
    *_EC2_NAMES,
    "cpu",
    "cpu-manufacturer",
    "ebs-bandwidth",
    "encryption-in-transit-supported",
    "gpu-count",
    "gpu-manufacturer",
    "gpu-memory",
    "hypervisor",
    "local-nvme",
    "memory",
    "network-bandwidth",
)
_NOT_IN_AUTO_MODE = (
    "accelerator-count",
    "accelerator-manufacturer",
    "accelerator-name",
    "capability-flex",
    "cpu-sustained-clock-speed-mhz",
)
_AZURE_NAMES = ("name", "family", "series", "version", "gpu-name")

SCHEMES = {
    "karpenter.k8s.aws": Scheme(
        "ec2",
        "karpenter.k8s.aws/instance-",
        (*_EC2_TRAITS, *_NOT_IN_AUTO_MODE),
        (*_EC2_NAMES, "accelerator-name", "accelerator-manufacturer"),
        _ec2,
    ),
    "eks.amazonaws.com": Scheme(
        "ec2", "eks.amazonaws.com/instance-", _EC2_TRAITS, _EC2_NAMES, _ec2
    ),
    "karpenter.azure.com": Scheme(
        "azure",
        "karpenter.azure.com/sku-",
        (*_AZURE_NAMES, "cpu", "memory", "gpu-count", "gpu-manufacturer"),
        _AZURE_NAMES,
        _azure,
        exact="name",
        generation="version",
    ),
}
"""By the API group of the provider."""
