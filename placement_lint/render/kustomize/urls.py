"""What a URL in a kustomization stands for."""

import re
from urllib.parse import parse_qs

from placement_lint.model.document import Field
from placement_lint.model.remote import Remote

_HOST = re.compile(r"(?:[a-z][a-z0-9+.-]*://[^/]*/|[\w.-]+@[^/:]*[:/]|github\.com[:/])", re.I)
_FORGES = re.compile(r"[/@](?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/", re.I)
_FILE = re.compile(r"\.(?:ya?ml|json)$|/raw(?:/|$)|/releases/(?:latest/)?download/", re.I)
_ROOT = re.compile(r"(.*?_git/[^/]*)(.*)|(.*?)//(.*)|(.*?\.git)(/.*|$)|([^/]*/?[^/]*)(.*)", re.S)


def base_or_file(url: str, at: Field) -> Remote:
    """Mirrors Kustomize's `NewRepoSpecFromURL`.

    Kustomize first asks for a web address as a file. Offline, its shape must tell.
    """
    address, _, query = re.sub(r"(?i)^git::", "", url).partition("?")
    host = match[0] if (match := _HOST.match(address)) else ""
    rest, settings = address[len(host) :], parse_qs(query)
    ref = (settings.get("ref") or settings.get("version") or [""])[0]
    is_marked = "//" in rest or bool(re.search(r"_git/|\.git(?:/|$)", rest))
    is_repository = is_marked or (not _FILE.search(rest) and bool(ref or _FORGES.search(host)))
    if url.lower().startswith(("http://", "https://")) and not is_repository:
        return Remote.file(url, at)
    if host.lower().startswith("github.com"):
        host = "https://github.com/"
    parts = _ROOT.fullmatch(rest)
    repository, path = [part for part in parts.groups() if part is not None] if parts else ("", "")
    return Remote.git(host + repository, ref, path, at)
