"""The machines of a pool: those that it names, or all that meet Karpenter's requirements."""

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache, lru_cache
from typing import NamedTuple

from placement_lint.inventory.kubelet import MIB, Kubelet
from placement_lint.inventory.machines.derived import Scheme
from placement_lint.inventory.machines.room import allocatable
from placement_lint.inventory.machines.tables import (
    InstanceType,
    cloud_of,
    instance_type,
    instance_types,
)
from placement_lint.model.document import Field
from placement_lint.model.machine import Machine, Machines
from placement_lint.model.pool import ARCH, INSTANCE_TYPE, Label, Platform
from placement_lint.scheduling.labels import meets

_BETA = {ARCH: "beta.kubernetes.io/arch", INSTANCE_TYPE: "beta.kubernetes.io/instance-type"}
_KEYS = frozenset({*_BETA, *_BETA.values()})
_CLOUDS = {"eks": "ec2", "gke": "gce", "aks": "azure"}

Row = dict[str, str]
Devices = tuple[tuple[str, int | None], ...]
"""Devices that a pool attaches, with how many a node offers, or None where that is unknown."""


class Setup(NamedTuple):
    """All but the type that makes a node."""

    platform: Platform
    kubelet: Kubelet
    devices: Devices = ()
    scheme: Scheme | None = None


def named_machines(label: Label, setup: Setup) -> Machines | None:
    """None if no table has any of the types."""
    names = label.values or ()
    types = [_machine(name, setup) for name in names]
    if not any(machine.known for machine in types):
        return None
    return Machines(label.at, _largest_first(types), _KEYS)


def required_machines(
    at: Field, labels: Mapping[str, Label], absent: set[str], setup: Setup, scheme: Scheme
) -> Machines:
    """The types whose labels are among those that a Karpenter pool allows."""
    keys = _KEYS | {scheme.prefix + trait for trait in scheme.traits}
    offer, names = _offer(scheme)
    generation = scheme.prefix + scheme.generation
    alike = _allowed(offer, (keys & (labels.keys() | absent)) - {generation}, labels)
    rows = _allowed(alike, {generation} & labels.keys(), labels)
    types = [_machine(row[INSTANCE_TYPE], setup) for row in rows]
    types += _unlisted(labels, names)
    spelled_out = (INSTANCE_TYPE, scheme.prefix + scheme.exact)
    if any(labels[key].values for key in spelled_out if key in labels):
        return Machines(at, _largest_first(types), keys)
    if alike and not types:
        newest = max(int(row.get(generation, 0)) for row in alike)
        if any(_allows(labels[generation], str(newest + step)) for step in range(1, 10)):
            types = [Machine(f"generation after {newest}", {})]
    return Machines(at, _largest_first(types), keys, names)


def _allowed(rows: list[Row], keys: Set[str], labels: Mapping[str, Label]) -> list[Row]:
    for key in keys:
        good = {
            value for value in {row.get(key) for row in rows} if _allows(labels.get(key), value)
        }
        rows = [row for row in rows if row.get(key) in good]
    return rows


def _allows(label: Label | None, value: str | None) -> bool:
    if label is None or value is None:
        return value is None and (label is None or label.optional)
    is_listed = label.values is None or value in label.values
    return is_listed and all(meets(limit, value) for limit in label.limits)


def _unlisted(
    labels: Mapping[str, Label], names: Mapping[str, frozenset[str]]
) -> Iterator[Machine]:
    """A stand-in for each type, family or the like that the pool names and no table has."""
    named = {key: values for key in names if key in labels and (values := labels[key].values)}
    if (types := named.get(INSTANCE_TYPE)) is not None:
        named = {INSTANCE_TYPE: types}
    for key, values in named.items():
        yield from (Machine(value, {key: value}) for value in values if value not in names[key])


@cache
def _offer(scheme: Scheme) -> tuple[list[Row], dict[str, frozenset[str]]]:
    """The labels of every type of a cloud, and all values of those that name hardware."""
    rows = [_labels(machine, scheme) for machine in instance_types(scheme.cloud)]
    keys = (INSTANCE_TYPE, _BETA[INSTANCE_TYPE], *(scheme.prefix + trait for trait in scheme.name))
    names = {key: frozenset(row[key] for row in rows if key in row) for key in keys}
    return rows, names


def _labels(machine: InstanceType, scheme: Scheme | None) -> dict[str, str]:
    labels = {INSTANCE_TYPE: machine.name, ARCH: machine.arch}
    labels |= {_BETA[key]: value for key, value in labels.items()}
    return labels | scheme.labels(machine) if scheme else labels


@lru_cache(maxsize=16384)
def _machine(name: str, setup: Setup) -> Machine:
    machine = instance_type(name) if _may_be_listed(name, setup.platform) else None
    if machine is None:
        return Machine(name, {INSTANCE_TYPE: name, _BETA[INSTANCE_TYPE]: name})
    counts: dict[str, int | None] = {**machine.devices, **dict(setup.devices)}
    devices = {device: count * 1000 for device, count in counts.items() if count is not None}
    capacity = {"cpu": machine.cpu * 1000, "memory": machine.memory * MIB}
    room = allocatable(machine, setup.platform, setup.kubelet, setup.scheme is not None)
    labels = _labels(machine, setup.scheme)
    return Machine(name, labels, capacity | devices, room | devices, machine.addresses)


def _may_be_listed(name: str, platform: Platform) -> bool:
    """OpenStack's usual flavours are named like EC2's first ones."""
    if platform in _CLOUDS:
        return cloud_of(name) == _CLOUDS[platform]
    return not name.startswith(("m1.", "m2.", "c1."))


def _largest_first(types: Iterable[Machine]) -> tuple[Machine, ...]:
    def size(machine: Machine) -> tuple[int, int, str]:
        return -machine.capacity.get("memory", 0), -machine.capacity.get("cpu", 0), machine.name

    return tuple(sorted(types, key=size))
