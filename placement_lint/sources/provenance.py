"""Which commit of which repository was checked, and where its host shows the files."""

import os
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.provenance import Provenance
from placement_lint.sources.git import Git
from placement_lint.sources.scope import Scope

# A word of the host's name; the routes to a commit and to a file; what goes before a line number.
_HOSTS = {
    "github": ("commit", "blob", "#L"),
    "gitlab": ("-/commit", "-/blob", "#L"),
    "bitbucket.org": ("commits", "src", "#lines-"),
    "codeberg.org": ("commit", "src/commit", "#L"),
}
# A CI job is told of its own server, whatever that is called.
_SERVERS = {"GITHUB_SERVER_URL": "github", "CI_SERVER_URL": "gitlab"}
_SCP_LIKE = re.compile(r"(?:[^@/]+@)?([^:/]+):(?!//)(.*)")


def provenance_of(scope: Scope) -> Provenance | None:
    """None outside a repository, before its first commit, or if git will not say."""
    try:
        return _provenance(Git(root), root, scope) if (root := scope.repository) else None
    except PlacementLintError:
        return None


def _provenance(git: Git, root: Path, scope: Scope) -> Provenance:
    log = git.output("log", "-1", "--no-show-signature", "--format=%H %cI")
    commit, date = log.decode().split()
    status = git.names("status", "--porcelain", "--no-renames", "-uno", "--ignore-submodules")
    changed = {line[3:] for line in status}
    server, name = _remote(git.answer("config", "--get", "remote.origin.url"))
    provenance = Provenance(name or root.name, commit, date, bool(changed))
    if not (routes := _routes(server)):
        return provenance
    home, (to_commit, to_file, anchor) = f"{server}/{quote(os.fsencode(name))}", routes
    files = {
        scope.snapshot.relative(
            root / file
        ): f"{home}/{to_file}/{commit}/{quote(os.fsencode(file))}"
        for file in git.names("ls-files")
        if file not in changed
    }
    return Provenance(
        name, commit, date, bool(changed), f"{home}/{to_commit}/{commit}", files, anchor
    )


def _remote(url: str) -> tuple[str, str]:
    """The server's web address and the repository's name, without any user or token."""
    if short := _SCP_LIKE.fullmatch(url):
        url = f"ssh://{short[1]}/{short[2]}"
    try:
        parts = urlsplit(url)
        port = f":{parts.port}" if parts.port and parts.scheme.startswith("http") else ""
    except ValueError:
        return "", ""
    if not re.fullmatch(r"[\w.-]+", parts.hostname or ""):
        return "", ""
    scheme = "http" if parts.scheme == "http" else "https"
    return f"{scheme}://{parts.hostname}{port}", parts.path.strip("/").removesuffix(".git")


def _routes(server: str) -> tuple[str, str, str] | None:
    told = (kind for name, kind in _SERVERS.items() if server and os.environ.get(name) == server)
    named = (kind for kind in _HOSTS if re.search(rf"[/.]{re.escape(kind)}(?=[.:]|$)", server))
    return _HOSTS.get(next(told, None) or next(named, ""))
