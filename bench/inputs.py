"""Generated inputs. Each function fills a folder, in proportion to `size`."""

from collections.abc import Iterable
from pathlib import Path

_POOLS = 20
_CONTAINER = """\
      containers:
        - name: main
          image: registry.example/app:1.0
          ports: [{containerPort: 8080}]
          env:
            - {name: LOG_LEVEL, value: info}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
"""
_BLANKET = "      tolerations:\n        - operator: Exists\n"


def deployment(name: str, placement: str = "", replicas: int = 2) -> str:
    return (
        f"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n"
        f"  replicas: {replicas}\n  selector:\n    matchLabels: {{app: {name}}}\n  template:\n"
        f"    metadata:\n      labels: {{app: {name}}}\n    spec:\n{placement}{_CONTAINER}"
    )


def _on_pool(number: int) -> str:
    pool = f"pool-{number % _POOLS}"
    return (
        f"      nodeSelector:\n        pool: {pool}\n      tolerations:\n"
        f"        - {{key: dedicated, value: {pool}, effect: NoSchedule}}\n"
    )


def _spread(name: str) -> str:
    return (
        "      topologySpreadConstraints:\n        - maxSkew: 1\n"
        "          topologyKey: topology.kubernetes.io/zone\n"
        "          whenUnsatisfiable: DoNotSchedule\n"
        f"          labelSelector:\n            matchLabels: {{app: {name}}}\n"
    )


def _node(number: int) -> str:
    pool = f"pool-{number % _POOLS}"
    return (
        f"apiVersion: v1\nkind: Node\nmetadata:\n  name: node-{number}\n  labels:\n"
        f"    kubernetes.io/hostname: node-{number}\n    kubernetes.io/os: linux\n"
        f"    topology.kubernetes.io/zone: zone-{number % 3}\n    pool: {pool}\n"
        f"spec:\n  taints:\n    - {{key: dedicated, value: {pool}, effect: NoSchedule}}\n"
        'status:\n  allocatable: {cpu: "16", memory: 64Gi, pods: "110"}\n'
    )


def _other(kind: str, name: str) -> str:
    entries = "".join(f"  setting-{n}: value {n} of {name}\n" for n in range(20))
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\ndata:\n{entries}"


def _write(file: Path, documents: Iterable[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("---\n".join(documents))


def files(folder: Path, size: int) -> None:
    """A GitOps tree: one file in ten is a workload, and a third of those set placement."""
    for number in range(size // 10):
        name = f"app-{number}"
        base = folder / "apps" / name / "base"
        others = [f"config-{n}" for n in range(7)]
        _write(base / "deployment.yaml", [deployment(name, "" if number % 3 else _on_pool(number))])
        for other in others:
            _write(base / f"{other}.yaml", [_other("ConfigMap", f"{name}-{other}")])
        resources = ", ".join(f"{file}.yaml" for file in ("deployment", *others))
        _write(base / "kustomization.yaml", [f"resources: [{resources}]\n"])
        _write(base.parent / "prod" / "kustomization.yaml", ["resources: [../base]\n"])


def documents(folder: Path, size: int) -> None:
    _write(folder / "all.yaml", (deployment(f"app-{n}", _on_pool(n)) for n in range(size)))


def findings(folder: Path, size: int) -> None:
    _write(folder / "all.yaml", (deployment(f"app-{n}", _BLANKET) for n in range(size)))


def fleet(folder: Path, size: int, workloads: int = 200, replicas: int = 500) -> None:
    """`size` nodes in 20 pools. One workload in ten has many replicas and a zone spread."""
    _write(folder / "nodes.yaml", map(_node, range(size)))
    _write(
        folder / "workloads.yaml",
        (
            deployment(f"app-{n}", _on_pool(n))
            if n % 10
            else deployment(f"app-{n}", _on_pool(n // 10) + _spread(f"app-{n}"), replicas)
            for n in range(workloads)
        ),
    )


def replicas(folder: Path, size: int) -> None:
    fleet(folder, 600, replicas=size)


def looping_chart(folder: Path, size: int) -> None:
    """A chart that makes a workload, with a finding, of each entry of its values."""
    tolerations = "      tolerations: {{- toYaml $app.tolerations | nindent 8 }}\n"
    body = deployment("{{ $name }}", tolerations).replace("{app: {{ $name }}}", "{app: web}")
    template = f"{{{{- range $name, $app := .Values.apps }}}}\n---\n{body}{{{{- end }}}}\n"
    apps = (f"  app-{n}:\n    tolerations:\n      - operator: Exists\n" for n in range(size))
    _write(folder / "Chart.yaml", ["apiVersion: v2\nname: apps\nversion: 1.0.0\n"])
    _write(folder / "values.yaml", ["apps:\n" + "".join(apps)])
    _write(folder / "templates" / "apps.yaml", [template])
