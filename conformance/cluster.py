"""Puts a scenario into the control plane, and watches what becomes of it."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from conformance.api import address, collection, until
from conformance.control_plane import ControlPlane
from conformance.generate.worlds import NAMESPACES, pod
from conformance.scenario import SUBJECT, Json, Order

_SUBJECTS = "?labelSelector=" + ",".join(f"{key}%3D{value}" for key, value in SUBJECT.items())
_OWNED = "?labelSelector=owner"
_TALLY = re.compile(r".*? nodes are available: .*?\.(?= |$)")
_CONTROLLERS = ("Deployment", "ReplicaSet", "DaemonSet", "ControllerRevision")


def failure(live: Json) -> str | None:
    """The scheduler's message on a pod that it could not place, up to the end of the tally."""
    for condition in live["status"].get("conditions", ()):
        if (condition["type"], condition["status"]) == ("PodScheduled", "False"):
            message: str = condition["message"]
            return tally[0] if (tally := _TALLY.match(message)) else message
    return None


def is_bound(live: Json) -> bool:
    return "nodeName" in live["spec"]


class Cluster:
    """Holds one world at a time. Namespaces cannot be deleted here, so all worlds share them."""

    def __init__(self, plane: ControlPlane) -> None:
        self.api, self._extender = plane.api, plane.extender
        self.dump: list[Json] = []
        """The world as `kubectl get nodes,pods,pvc,pv,ns` would show it."""
        self._world: tuple[Json, ...] | None = None
        self._serial = count()
        for namespace in NAMESPACES:
            self.api.create(namespace)

    def stage(self, world: tuple[Json, ...], settle: float = 0) -> None:
        """With time to `settle`, the world is built afresh and every cache may catch up with it."""
        if world == self._world and not settle:
            return
        self._world = None
        self._clear(thoroughly=bool(settle))
        things = [m for m in world if m["kind"] not in ("Namespace", "Pod")]
        made = [self.api.create(manifest) for manifest in things]
        uids = {node["metadata"]["uid"] for node in made if node["kind"] == "Node"}
        until("the scheduler to see the nodes", lambda: self._scheduler_nodes() == uids)
        made += (self._run(manifest) for manifest in world if manifest["kind"] == "Pod")
        made += (self.api.get(address(m)) for m in world if m["kind"] == "Namespace")
        self.dump = [live for live in made if live["kind"] != "RuntimeClass"]
        self._world = world
        time.sleep(settle)

    @contextmanager
    def holding(self, subject: Json, order: Order | None = None) -> Iterator[Json]:
        """Creates the subject, under a new name so that no controller takes it for the last one."""
        metadata = subject["metadata"]
        name = f"{metadata['name']}-{next(self._serial)}"
        self._extender.expect(order)
        live = self.api.create({**subject, "metadata": {**metadata, "name": name}})
        yield live
        self.api.delete(address(live))
        if live["kind"] != "Pod":
            child = "ReplicaSet" if live["kind"] == "Deployment" else "ControllerRevision"
            self.api.delete(collection("apps/v1", child, metadata["namespace"]))
            self.api.delete(collection("v1", "Pod", metadata["namespace"]) + _SUBJECTS)

    def new_namespace(self, order: Order) -> str:
        """A scenario needs its own, since admission caches a namespace's LimitRanges and quotas."""
        name = f"own-{next(self._serial)}"
        self._extender.expect(order)
        self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        return name

    def sweep(self) -> None:
        """Deletes what the workloads of such namespaces leave. There is no garbage collector, and
        a controller that has not yet seen a deletion makes its children again.
        """

        def is_clean() -> bool:
            left = [
                collection(version, kind, live["metadata"]["namespace"]) + _OWNED
                for version, kind in (("apps/v1", "ReplicaSet"), ("v1", "Pod"))
                for live in self.api.get(collection(version, kind) + _OWNED)["items"]
            ]
            for path in dict.fromkeys(left):
                self.api.delete(path)
            return not left

        until("the last scenario's pods to go", is_clean)

    def attempt(self, live: Json) -> tuple[list[Json], str | None]:
        """The nodes that pass every filter for a held pod; with none, the scheduler's message."""
        uid = live["metadata"]["uid"]

        def outcome() -> tuple[list[Json], str | None] | None:
            message = failure(self.api.get(address(live)))
            if nodes := self._extender.offers.get(uid):
                return nodes, None
            return ([], message) if message else None

        return until("a scheduling attempt", outcome)

    def pods_of(self, controller: Json) -> list[Json]:
        metadata = controller["metadata"]
        pods = self.api.get(collection("v1", "Pod", metadata["namespace"]) + _SUBJECTS)["items"]
        own = (p for p in pods if p["metadata"]["name"].startswith(metadata["name"] + "-"))
        return [{"apiVersion": "v1", "kind": "Pod", **live} for live in own]

    def tried(self, controller: Json, wanted: int) -> list[Json]:
        """A controller's pods, once each is bound or has failed.

        Replicas are alike and are tried one at a time, so after one fails nothing changes.
        """

        def all_tried() -> list[Json] | None:
            pods = self.pods_of(controller)
            done = len(pods) >= wanted and all(is_bound(p) or failure(p) for p in pods)
            return pods if done else None

        return until("every pod to be tried", all_tried)

    def _scheduler_nodes(self) -> set[str]:
        probe = pod("probe", "kube-system", {}, {"tolerations": [{"operator": "Exists"}]})
        with self.holding(probe) as live:
            return {node["metadata"]["uid"] for node in self.attempt(live)[0]}

    def _run(self, manifest: Json) -> Json:
        """The API server ignores a new pod's status and deletionTimestamp, so they follow."""
        live = self.api.create(manifest)
        if "status" in manifest:
            live = self.api.patch(f"{address(live)}/status", {"status": manifest["status"]})
        if "deletionTimestamp" in manifest["metadata"]:
            live = self.api.delete(address(live), grace=3600)
        return live

    def _clear(self, thoroughly: bool) -> None:
        self.sweep()
        for namespace in (manifest["metadata"]["name"] for manifest in NAMESPACES):
            for kind in _CONTROLLERS if thoroughly else ():
                self.api.delete(collection("apps/v1", kind, namespace))
            for kind in ("Pod", "PersistentVolumeClaim"):
                self.api.delete(collection("v1", kind, namespace))
        self.api.delete(collection("v1", "Node"))
        self.api.delete(collection("v1", "PersistentVolume"))
        self.api.delete(collection("node.k8s.io/v1", "RuntimeClass"))
