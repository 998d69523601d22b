"""Rewrites the tables in `placement_lint/inventory/machines/` from files of three projects.

    python -m tools.instance_types --ec2 FILE... --gce FILE --azure FILE

`docs/nodes.md` says where each file is, and credits it. Of several files for one cloud,
the last that has a type gives its row, so an older one can supply types that are now retired.
"""

import argparse
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Row = dict[str, object]

TABLES = Path(__file__).parents[1] / "placement_lint/inventory/machines"

UNKNOWN = "?"

_EC2_LABEL = "karpenter.k8s.aws/instance-"
_EC2_FROM_NAME = ("capability-flex", "category", "family", "generation", "size")
_EC2_DEVICES = (
    "nvidia.com/gpu",
    "amd.com/gpu",
    "aws.amazon.com/neuron",
    "aws.amazon.com/neuroncore",
)
_GCE_ARM = ("t2a", "c4a", "n4a", "a4x")
# The other families with GPUs end their names in the count. A share of a GPU counts as one.
_GCE_GPUS = {"g2": {24: 2, 48: 4, 96: 8}, "g4": {96: 2, 192: 4, 384: 8}}
# Cluster Autoscaler rounds memory down to whole GiB, which matters for these.
_AZURE_MEMORY = {"Standard_B1ls": 512} | {
    f"Standard_{size}": 3584 for size in ("D1", "DS1", "D1_v2", "DS1_v2")
}
_AZURE_AMD_GPU = re.compile(r"_NV\d+as_v4|_V[67][12]0|_MI\d")


def ec2(page: str) -> Iterator[Row]:
    """Karpenter's reference page has a section for each type, with labels and resources."""
    for section in re.split(r"^### ", page, flags=re.MULTILINE)[1:]:
        cells = dict(re.findall(r"^ \|([^|]+)\|([^|]*)\|$", section, re.MULTILINE))
        row: Row = {
            "type": cells["node.kubernetes.io/instance-type"],
            "cpu": cells[f"{_EC2_LABEL}cpu"],
            "memory": cells[f"{_EC2_LABEL}memory"],
            "arch": cells["kubernetes.io/arch"],
            "addresses": cells["pods"],
            **{device: cells.get(device, "") for device in _EC2_DEVICES},
        }
        for key, value in cells.items():
            name = key.removeprefix(_EC2_LABEL)
            if name != key and name not in _EC2_FROM_NAME:
                row[name] = value
        if row.get("gpu-count") == "0":  # A share of a GPU, which the node may offer as one.
            row["nvidia.com/gpu"] = UNKNOWN
        yield row


def gce(table: str) -> Iterator[Row]:
    for cells in csv.DictReader(table.splitlines(), delimiter=";"):
        name, cpu = cells["NAME"], int(cells["CPUS"])
        family = name.partition("-")[0]
        counted = re.search(r"gpu-(\d+)g", name)
        built_in: object = UNKNOWN if family == "n1" else ""  # GPUs can be attached to N1.
        if family in _GCE_GPUS:
            built_in = _GCE_GPUS[family].get(cpu, 1)
        yield {
            "type": name,
            "cpu": cpu,
            "memory": round(float(cells["MEMORY_GB"]) * 1024),
            "arch": "arm64" if family in _GCE_ARM else "amd64",
            "nvidia.com/gpu": counted[1] if counted else built_in,
        }


def azure(source: str) -> Iterator[Row]:
    for body in re.findall(r'^\t"Standard_[^"]+": \{(.*?)\}', source, re.MULTILINE | re.DOTALL):
        cells = dict(re.findall(r'(\w+): +"?([^",]*)', body))
        name, gpus = cells["InstanceType"], int(cells["GPU"]) or ""
        if name.startswith("Standard_N") and (not gpus or name.startswith("Standard_NP")):
            gpus = UNKNOWN  # A GPU size with no count, or one whose count is of FPGAs.
        constrained = re.match(r"Standard_[A-Z]+\d+-(\d+)", name)  # Listed with its parent's cores.
        is_amd = _AZURE_AMD_GPU.search(name)
        yield {
            "type": name,
            "cpu": constrained[1] if constrained else cells["VCPU"],
            "memory": _AZURE_MEMORY.get(name, cells["MemoryMb"]),
            "arch": cells["Architecture"],
            "nvidia.com/gpu": "" if is_amd else gpus,
            "amd.com/gpu": gpus if is_amd else "",
        }


def write(rows: Iterable[Row], table: Path) -> int:
    ordered = [row for _, row in sorted({str(row["type"]): row for row in rows}.items())]
    if not ordered:
        raise SystemExit(f"found no instance types for {table.name}, which is left as it was")
    columns = list(dict.fromkeys(column for row in ordered for column in row))
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(ordered)
    return len(ordered)


def main() -> None:
    readers: dict[str, Callable[[str], Iterator[Row]]] = {"ec2": ec2, "gce": gce, "azure": azure}
    parser = argparse.ArgumentParser(description="Rewrite the tables of instance types.")
    for cloud in readers:
        parser.add_argument(f"--{cloud}", type=Path, nargs="+", metavar="FILE")
    for cloud, sources in vars(parser.parse_args()).items():
        if sources:
            rows = (row for source in sources for row in readers[cloud](source.read_text("utf-8")))
            count = write(rows, TABLES / f"{cloud}.csv")
            print(f"{cloud}.csv: {count:,} types")


if __name__ == "__main__":
    main()
