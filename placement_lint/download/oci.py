"""Charts in OCI registries, through `helm pull`, which checks their digests."""

import hashlib
import os
import re
from pathlib import Path

from placement_lint.cache.downloads import Receipt
from placement_lint.download import limits
from placement_lint.download.archives import chart_files
from placement_lint.download.assignment import Assignment, Content
from placement_lint.download.failure import DownloadError
from placement_lint.download.proxy import through_proxy
from placement_lint.download.routes import Route
from placement_lint.model.remote import is_exact
from placement_lint.sources.documents import read_documents
from placement_lint.sources.text import decode

_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
_NO_TLS = re.compile("HTTP response to HTTPS client|does not look like a TLS handshake")


def get(assignment: Assignment) -> Content | None:
    wanted = assignment.remote.version
    archive = pull(assignment, assignment.routes.to(assignment.remote.url, "oci"), wanted)
    checksum = hashlib.sha256(archive).hexdigest()
    if assignment.has(checksum):
        return None
    files = chart_files(archive)
    metadata = read_documents(decode(files["Chart.yaml"]), "Chart.yaml").documents
    version = metadata[0].top["version"].raw[:100] if metadata else ""
    pinned = is_exact(wanted) or bool(_DIGEST.fullmatch(wanted))
    return Content(files.items(), Receipt(version, checksum, pinned))


def pull(assignment: Assignment, route: Route, version: str) -> bytes:
    if assignment.admit(route).scheme not in ("oci", "https", "http"):
        raise DownloadError("the mirror of a registry must be a registry: oci://, or http://")
    reference = "oci://" + re.sub(r"^[^/]*@", "", route.url.partition("://")[2])
    if _DIGEST.fullmatch(version):
        reference, version = f"{reference}@{version}", ""
    destination = assignment.folder / "chart"
    destination.mkdir()
    command = ["helm", "pull", reference, f"--destination={destination}"]
    # A tag cannot hold the plus of a version, so Helm pushes an underscore in its place.
    command += [f"--version={version.replace('_', '+')}"] if version else []

    def run(*more: str) -> None:
        with through_proxy(assignment, route) as proxies:
            environment = helm_environment(assignment.folder) | proxies
            assignment.programs.run([*command, *more], assignment.folder, environment)

    try:
        run(*(["--plain-http"] if route.scheme == "http" else []))
    except DownloadError as error:
        # Like docker, take a mirror on this machine as it is.
        if not (
            route.mirror and route.host in ("localhost", "127.0.0.1") and _NO_TLS.search(str(error))
        ):
            raise
        run("--plain-http")
    for archive in destination.iterdir():
        if archive.stat().st_size > limits.CHART_BYTES:
            raise DownloadError.too_large(limits.CHART_BYTES)
        return archive.read_bytes()
    raise DownloadError("helm saved no chart")


def helm_environment(folder: Path) -> dict[str, str]:
    """The user's logins, but none of the plugins and none of what Helm has cached."""
    private = ("HELM_PLUGINS", "HELM_CACHE_HOME", "HELM_CONTENT_CACHE", "HELM_REPOSITORY_CACHE")
    settings = {name: str(folder / name) for name in private}
    return {**os.environ, **settings, "HELM_NO_PLUGINS": "1", "HELM_DEBUG": "false"}
