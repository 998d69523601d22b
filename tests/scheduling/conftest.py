"""Small manifests, and what the command line says of them."""

import json

import pytest


class Lab:
    def __init__(self, repo):
        self.repo = repo

    @staticmethod
    def object(kind, name, version="v1", metadata=(), **rest):
        return {
            "apiVersion": version,
            "kind": kind,
            "metadata": {"name": name, **dict(metadata)},
            **rest,
        }

    def node(self, name, labels=(), taints=(), **room):
        """Taints are written `key=value:Effect`."""
        parts = [(*pair.partition("=")[::2], e) for pair, e in (t.split(":") for t in taints)]
        return self.object(
            "Node",
            name,
            metadata={"labels": {"kubernetes.io/hostname": name, **dict(labels)}},
            spec={"taints": [{"key": k, "value": v, "effect": e} for k, v, e in parts]},
            status={"allocatable": {"pods": "110", "cpu": "4", **room}},
        )

    def pod(self, name="web", namespace="shop", app="web", requests=(), **spec):
        container = {"name": "main", "image": "app", "resources": {"limits": dict(requests)}}
        metadata = {"namespace": namespace, "labels": {"app": app}}
        return self.object("Pod", name, metadata=metadata, spec={"containers": [container], **spec})

    def controller(self, kind, pod, **spec):
        metadata = pod["metadata"]
        template = {"metadata": {"labels": metadata["labels"]}, "spec": pod["spec"]}
        spec |= {"selector": {"matchLabels": metadata["labels"]}, "template": template}
        place = {"namespace": metadata["namespace"]}
        return self.object(kind, metadata["name"], "apps/v1", place, spec=spec)

    def write(self, manifests, file="all.yaml"):
        """One manifest a line, with `---` between: the nth is on line 2n - 1."""
        return self.repo.write({file: "\n---\n".join(map(json.dumps, manifests))})

    def explain(self, *manifests, flags=()):
        """What is said of the last manifest."""
        name = f"{manifests[-1]['kind']}/{manifests[-1]['metadata']['name']}"
        run = self.write(manifests).run("explain", "--format=json", "--workload", name, *flags)
        return run.json["workloads"][0]

    def verdicts(self, *manifests, flags=()):
        return {n["name"]: n["verdict"] for n in self.explain(*manifests, flags=flags)["nodes"]}

    def findings(self, *manifests, flags=()):
        return self.write(manifests).findings(*flags)


@pytest.fixture
def lab(repo):
    return Lab(repo)
