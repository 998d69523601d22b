"""Reads the tables beside this file, which `tools/instance_types.py` writes."""

import csv
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

Cloud = Literal["ec2", "gce", "azure"]

_DEVICES = ("nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore")
_GCE_CUSTOM = re.compile(r"(?:([a-z0-9]+)-)?custom-([1-9][0-9]{0,3})-([1-9][0-9]{0,7})(?:-ext)?")


class InstanceType(NamedTuple):
    """`memory` is in MiB. `devices` leaves out a count that is not known."""

    name: str
    cpu: int
    memory: int
    arch: str
    devices: Mapping[str, int]
    addresses: int | None = None
    traits: Mapping[str, str] = {}
    """More columns, named as the ends of Karpenter's labels."""


def cloud_of(name: str) -> Cloud:
    """Each cloud spells its types in its own way."""
    return "azure" if name.lower().startswith("standard_") else "ec2" if "." in name else "gce"


@cache
def instance_type(name: str) -> InstanceType | None:
    """Azure takes a size in any letter case, and labels its nodes with what was written."""
    cloud = cloud_of(name)
    header, lines = _table(cloud)
    if line := lines.get(name.lower() if cloud == "azure" else name):
        return _parsed(header, line)._replace(name=name)
    if custom := _GCE_CUSTOM.fullmatch(name):
        family = f"{custom[1] or 'n1'}-standard-4"
        if (like := instance_type(family)) and not any(like.devices.values()):
            return like._replace(name=name, cpu=int(custom[2]), memory=int(custom[3]))
    return None


@cache
def instance_types(cloud: Cloud) -> tuple[InstanceType, ...]:
    header, lines = _table(cloud)
    return tuple(_parsed(header, line) for line in lines.values())


@cache
def _table(cloud: Cloud) -> tuple[list[str], dict[str, list[str]]]:
    text = Path(__file__).with_name(f"{cloud}.csv").read_text("utf-8")
    header, *lines = csv.reader(text.splitlines())
    return header, {line[0].lower(): line for line in lines}


def _parsed(header: list[str], line: list[str]) -> InstanceType:
    cells = {column: cell for column, cell in zip(header, line, strict=True) if cell}
    counts = {device: cells.pop(device, "0") for device in _DEVICES}
    return InstanceType(
        cells.pop("type"),
        int(cells.pop("cpu")),
        int(cells.pop("memory")),
        cells.pop("arch"),
        {device: int(count) for device, count in counts.items() if count != "?"},
        int(cells.pop("addresses")) if "addresses" in cells else None,
        cells,
    )
