"""The few calls to an API server that the trials need."""

import json
import ssl
import time
from collections.abc import Callable
from http.client import HTTPSConnection
from pathlib import Path
from typing import TypeVar

from conformance.scenario import HarnessError, Json

LOOPBACK = "127.0.0.1"
_PATIENCE = 90

T = TypeVar("T")


class RefusedError(HarnessError):
    """The API server would not take the request."""


def until(awaited: str, look: Callable[[], T | None]) -> T:
    """The first thing other than None or False that `look` sees."""
    deadline, pause = time.monotonic() + _PATIENCE, 0.005
    while (seen := look()) is None or seen is False:
        if time.monotonic() > deadline:
            raise HarnessError(f"waited {_PATIENCE} s in vain for {awaited}")
        time.sleep(pause)
        pause = min(pause * 1.3, 0.25)
    return seen


def collection(version: str, kind: str, namespace: str = "") -> str:
    root = "/api/v1" if version == "v1" else f"/apis/{version}"
    plural = kind.lower() + ("es" if kind.endswith("s") else "s")
    return f"{root}/namespaces/{namespace}/{plural}" if namespace else f"{root}/{plural}"


def _collection_of(manifest: Json) -> str:
    namespace = manifest["metadata"].get("namespace", "")
    return collection(manifest["apiVersion"], manifest["kind"], namespace)


def address(manifest: Json) -> str:
    return f"{_collection_of(manifest)}/{manifest['metadata']['name']}"


class Api:
    def __init__(self, port: int, token: str, certificate: Path) -> None:
        context = ssl.create_default_context(cafile=certificate)
        self._connection = HTTPSConnection(LOOPBACK, port, timeout=_PATIENCE, context=context)
        self._headers = {"Authorization": f"Bearer {token}"}

    def close(self) -> None:
        self._connection.close()

    def is_healthy(self) -> bool:
        try:
            self._connection.request("GET", "/healthz", None, self._headers)
            return self._connection.getresponse().read() == b"ok"
        except OSError:
            self.close()
            return False

    def get(self, path: str) -> Json:
        return self._request("GET", path)

    def create(self, manifest: Json, dry_run: bool = False) -> Json:
        """With strict validation, as kubectl asks for it."""
        query = "?fieldValidation=Strict" + ("&dryRun=All" if dry_run else "")
        return self._request("POST", _collection_of(manifest) + query, manifest)

    def refusal(self, manifest: Json) -> str | None:
        """Why the server would refuse the object, which is not stored either way."""
        try:
            self.create(manifest, dry_run=True)
        except RefusedError as error:
            return str(error)
        return None

    def may_evict(self, pod: Json) -> bool:
        """A budget answers with 429, and two budgets on one pod with 500."""
        metadata = {key: pod["metadata"][key] for key in ("name", "namespace")}
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": metadata}
        try:
            self._request("POST", f"{address(pod)}/eviction?dryRun=All", eviction)
        except HarnessError as error:
            if "disruption budget" in str(error) or "PodDisruptionBudget" in str(error):
                return False
            raise
        return True

    def patch(self, path: str, change: Json) -> Json:
        return self._request("PATCH", path, change)

    def delete(self, path: str, grace: int = 0) -> Json:
        """With no kubelet, a bound pod that is given any grace stays terminating."""
        return self._request("DELETE", path, {"gracePeriodSeconds": grace})

    def _request(self, method: str, path: str, body: Json | None = None) -> Json:
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {**self._headers, "Content-Type": media}
        try:
            sent = None if body is None else json.dumps(body).encode()
            self._connection.request(method, path, sent, headers)
            response = self._connection.getresponse()
            answer: Json = json.load(response)
        except OSError as error:
            self.close()
            raise HarnessError(f"{method} {path}: {error}") from error
        if response.status in (400, 403, 422):
            raise RefusedError(answer["message"])
        if response.status >= 300:
            raise HarnessError(f"{method} {path}: {answer['message']}")
        return answer
