"""A Kubernetes control plane with no kubelet, on loopback, in a folder that is removed after."""

import json
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from conformance.api import LOOPBACK, Api, until
from conformance.extender import Extender, serving
from conformance.scenario import HarnessError, Json

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "openssl")
_CERTIFICATE = "certs/apiserver.crt"


@dataclass(frozen=True)
class ControlPlane:
    api: Api
    extender: Extender
    folder: Path
    """Holds a `kubeconfig`, and each program's log."""


def missing_programs() -> list[str]:
    return [program for program in PROGRAMS if not shutil.which(program)]


@contextmanager
def control_plane() -> Iterator[ControlPlane]:
    if missing := missing_programs():
        raise HarnessError(f"not on PATH: {', '.join(missing)}; see docs/conformance.md")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="conformance-")))
        extender = stack.enter_context(serving())
        programs = _Programs(folder, stack)
        etcd, peer, port = _free_ports(3)
        token = secrets.token_hex(16)
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        (folder / "kubeconfig").write_text(json.dumps(_kubeconfig(port, token)))
        (folder / "scheduler.json").write_text(json.dumps(_scheduler(extender.server_port)))
        key = ["openssl", "genrsa", "-out", "signing.key", "2048"]
        subprocess.run(key, cwd=folder, check=True, capture_output=True)

        programs.start("etcd", *_etcd(f"http://{LOOPBACK}:{etcd}", f"http://{LOOPBACK}:{peer}"))
        programs.start("kube-apiserver", *_apiserver(etcd, port))
        programs.wait("the API server's port", lambda: _listens(port))
        api = Api(port, token, folder / _CERTIFICATE)
        stack.callback(api.close)
        programs.wait("the system namespaces", lambda: _has_namespaces(api))
        # The controller manager waits only ten seconds for that, which a busy machine can exceed.
        programs.wait("a healthy API server", api.is_healthy)
        programs.start("kube-scheduler", "--config=scheduler.json", "--secure-port=0")
        programs.start("kube-controller-manager", *_CONTROLLER_MANAGER)
        try:
            yield ControlPlane(api, extender, folder)
        except HarnessError:
            programs.check()
            raise


class _Programs:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack = folder, stack
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, *flags: str) -> None:
        with (self._folder / f"{name}.log").open("wb") as log:
            process = subprocess.Popen([name, *flags], cwd=self._folder, stdout=log, stderr=log)
        self._stack.enter_context(process)
        # Nothing is worth saving, and a graceful API server takes a minute to drain.
        self._stack.callback(process.kill)
        self._running[name] = process

    def check(self) -> None:
        for name, process in self._running.items():
            if process.poll() is not None:
                log = (self._folder / f"{name}.log").read_text(errors="replace")
                raise HarnessError(f"{name} ended with status {process.returncode}:\n{log[-1000:]}")

    def wait(self, awaited: str, ready: Callable[[], bool]) -> None:
        def look() -> bool:
            self.check()
            return ready()

        until(awaited, look)


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in held]


def _listens(port: int) -> bool:
    """The API server opens its port before it writes its certificate, and answers after."""
    with socket.socket() as probe:
        probe.settimeout(1)
        try:
            probe.connect((LOOPBACK, port))
            probe.sendall(b"GET / HTTP/1.0\r\n\r\n")
            return bool(probe.recv(1))
        except OSError:
            return False


def _has_namespaces(api: Api) -> bool:
    try:
        names = {item["metadata"]["name"] for item in api.get("/api/v1/namespaces")["items"]}
    except HarnessError:
        return False
    return names >= {"default", "kube-system"}


def _etcd(client: str, peer: str) -> list[str]:
    return [
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]


def _apiserver(etcd: int, port: int) -> list[str]:
    return [
        f"--etcd-servers=http://{LOOPBACK}:{etcd}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        f"--secure-port={port}",
        "--cert-dir=certs",
        "--endpoint-reconciler-type=none",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--enable-priority-and-fairness=false",
        "--service-cluster-ip-range=10.96.0.0/24",
        f"--service-account-issuer=https://{LOOPBACK}:{port}",
        "--service-account-key-file=signing.key",
        "--service-account-signing-key-file=signing.key",
        "--enable-admission-plugins=PodNodeSelector",
        # Each of these waits for a controller that is not running.
        "--disable-admission-plugins="
        "ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
    ]


# The node lifecycle controller stays off: it would taint every node as unreachable.
_CONTROLLER_MANAGER = (
    "--kubeconfig=kubeconfig",
    "--controllers=deployment,replicaset,daemonset,statefulset,job,disruption,resourcequota,"
    "taint-eviction-controller",
    "--leader-elect=false",
    "--secure-port=0",
    "--kube-api-qps=1000",
    "--kube-api-burst=1000",
)


def _kubeconfig(port: int, token: str) -> Json:
    cluster = {"server": f"https://{LOOPBACK}:{port}", "certificate-authority": _CERTIFICATE}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
        "current-context": "local",
    }


def _scheduler(extender: int) -> Json:
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": "kubeconfig", "qps": 1000, "burst": 1000},
        "leaderElection": {"leaderElect": False},
        "percentageOfNodesToScore": 100,
        "extenders": [{"urlPrefix": f"http://{LOOPBACK}:{extender}", "filterVerb": "filter"}],
    }
