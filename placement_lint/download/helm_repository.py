"""Charts in Helm repositories.

`helm pull` checks no digest, and follows an index or a redirect to any host. So the two requests
are made here, with the login that `helm repo add` has stored.
"""

import hashlib
import os
import re
import shutil
import threading
from pathlib import Path

from placement_lint.cache.downloads import Receipt
from placement_lint.download import limits, oci, versions, web
from placement_lint.download.archives import chart_files
from placement_lint.download.assignment import Assignment, Content
from placement_lint.download.failure import DownloadError
from placement_lint.download.routes import Route
from placement_lint.model.document import Field
from placement_lint.model.prose import near_spelling
from placement_lint.model.remote import is_exact
from placement_lint.sources.documents import read_documents
from placement_lint.sources.text import decode


class HelmRepositories:
    """Each index is asked for once, however many charts come from it."""

    def __init__(self) -> None:
        self._indexes: dict[str, str] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._added: list[Field] | None = None

    def get(self, assignment: Assignment) -> Content | None:
        remote = assignment.remote
        if not remote.name:
            route = assignment.routes.to(remote.url, "helm")
            files = chart_files(web.read(assignment, route, limits.CHART_BYTES))
            return Content(files.items(), Receipt(pinned=True))
        address, mark, query = remote.url.partition("?")
        index = assignment.routes.to(f"{address.rstrip('/')}/index.yaml{mark}{query}", "helm")
        login = self._login(assignment, assignment.admit(index))
        entry = _entry(self._index(assignment, index, login), remote.name, remote.version)
        version, digest = entry["version"].raw, entry["digest"].raw.removeprefix("sha256:").lower()
        if assignment.has(digest):
            return None
        if not entry["urls"].items():
            raise DownloadError(f"the index gives no URL for version {version}")
        route = assignment.routes.onward(index, entry["urls"].strings[0])
        if entry["urls"].strings[0].startswith("oci://"):
            # The registry's own digests are checked. An index may give either one of them.
            archive = oci.pull(assignment, route, version)
        else:
            archive = web.read(assignment, route, limits.CHART_BYTES, login)
            if digest and hashlib.sha256(archive).hexdigest() != digest:
                raise DownloadError(f"{route.url} does not have the digest that the index gives")
        receipt = Receipt(version, digest, is_exact(remote.version))
        return Content(chart_files(archive).items(), receipt)

    def _index(self, assignment: Assignment, route: Route, login: web.Login) -> str:
        with self._locks.setdefault(route.url, threading.Lock()):
            if route.url not in self._indexes:
                data = web.read(assignment, route, limits.FILE_BYTES, login)
                self._indexes[route.url] = decode(data)
            return self._indexes[route.url]

    def _login(self, assignment: Assignment, index: Route) -> web.Login:
        with self._locks.setdefault("", threading.Lock()):
            self._added = _added_repositories(assignment) if self._added is None else self._added
        for added in self._added:
            if f"{added['url'].raw.rstrip('/')}/index.yaml" == index.url:
                return web.Login(
                    index.origin,
                    added["username"].raw,
                    added["password"].raw,
                    bool(added["pass_credentials_all"].boolean),
                    added["caFile"].raw,
                    added["certFile"].raw,
                    added["keyFile"].raw,
                )
        return web.Login.written_in(index)


def _added_repositories(assignment: Assignment) -> list[Field]:
    if not shutil.which("helm"):
        return []
    command = ["helm", "env", "HELM_REPOSITORY_CONFIG"]
    printed = assignment.programs.run(
        command, assignment.folder, oci.helm_environment(assignment.folder)
    )
    file = Path(os.fsdecode(printed.read_bytes()).strip())
    documents = read_documents(decode(file.read_bytes()), "").documents if file.is_file() else []
    return [entry for document in documents for entry in document.top["repositories"].items()]


def _entry(index: str, name: str, wanted: str) -> Field:
    # Indexes reach tens of megabytes. As Helm writes them, one chart's part can be cut out.
    own = re.search(rf"^  {re.escape(name)}:\n(?:(?:  [ -]| *#).*\n?|\n)++", index, re.M)
    charts = _charts(f"entries:\n{own[0]}") if own else {}
    charts = charts if name in charts else _charts(index)
    if not charts:
        raise DownloadError("its index.yaml lists no charts, so it is no Helm repository")
    if name not in charts:
        near = near_spelling(name, charts)
        raise DownloadError(f"the repository has no such chart{f', but {near}' if near else ''}")
    by_version = {entry["version"].raw: entry for entry in reversed(charts[name].items())}
    if (version := versions.newest(by_version, wanted)) is None:
        latest = versions.newest(by_version, "")
        raise DownloadError(f"no version fits{f'; the newest is {latest}' if latest else ''}")
    return by_version[version]


def _charts(index: str) -> dict[str, Field]:
    documents = read_documents(index, "index.yaml").documents
    return documents[0].top["entries"].entries() if documents else {}
