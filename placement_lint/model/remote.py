"""What a repository names and does not hold."""

from __future__ import annotations

import posixpath
import re
from dataclasses import field
from typing import Literal, NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.record import record

_LOGIN = re.compile(r"(?<=//)[^/\s]*@")
_QUERY = re.compile(r"\?[^\s\"']*")


def without_secrets(text: str) -> str:
    """The text, less the login and the query of each URL in it. Either may hold a token."""
    return _QUERY.sub("", _LOGIN.sub("", text))


def is_exact(version: str) -> bool:
    """Whether it is one version, and no range."""
    return bool(re.fullmatch(r"v?[0-9]+\.[0-9]+\.[0-9]+(?:[-+][\w.+-]+)?", version))


@record
class Remote:
    """A chart, a git repository or a file. Those that are equal share one download.

    `version` is as it was written: a version, a range, a tag, a digest, a branch or a commit; empty
    for the newest. `url` is empty if the repository does not say it. `at` is the entry that names
    it, and `path` the folder meant in a git repository, or the name of a file.
    """

    kind: Literal["helm", "oci", "git", "file"]
    url: str = field(repr=False)
    name: str
    version: str
    at: Field = field(compare=False)
    path: str = field(default="", compare=False)

    @classmethod
    def chart(cls, repository: str, name: str, version: str, at: Field) -> Remote:
        """In a Helm repository or an OCI registry, which Argo CD writes with no scheme.

        `name` is empty where `repository` already ends in it, or is the URL of an archive.
        """
        repository = repository.strip().rstrip("/")
        if repository and "://" not in repository:
            repository = f"oci://{repository}"
        if not repository.startswith("oci://"):
            return cls("helm", repository, name, version, at)
        url, _, digest = f"{repository}/{name}".rstrip("/").partition("@sha256:")
        folder, _, last = url.rpartition("/")
        name, _, tag = last.partition(":")
        version = f"sha256:{digest}" if digest else tag or version
        return cls("oci", f"{folder}/{name}", name, version, at)

    @classmethod
    def git(cls, url: str, ref: str, path: str, at: Field) -> Remote:
        path = posixpath.normpath(path.strip("/") or ".")
        return cls("git", url.strip().rstrip("/"), "", "" if ref == "HEAD" else ref, at, path)

    @classmethod
    def file(cls, url: str, at: Field) -> Remote:
        name = re.sub(r"[^\w.-]", "-", url.strip().partition("?")[0].rpartition("/")[2])
        return cls("file", url.strip(), "", "", at, name[-100:].lstrip(".") or "file")

    @property
    def source(self) -> str:
        """The URL, fit to be shown and stored."""
        return without_secrets(self.url)

    @property
    def title(self) -> str:
        """What is downloaded, as reports name it."""
        if self.kind == "helm" and self.name:
            words = [self.name, self.version, f"from {self.source}" if self.url else ""]
        else:
            words = [self.source, self.version]
        return " ".join(filter(None, words))

    def __str__(self) -> str:
        is_part = self.kind == "git" and self.path != "."
        return f"{self.path} in {self.title}" if is_part else self.title


class Naming(NamedTuple):
    """What names a remote, whichever version of it: a release, a dependency, a kustomization."""

    path: str
    name: str


class RemoteUse(NamedTuple):
    """`digest` stands for the content of its download; None if the cache lacks it."""

    remote: Remote
    digest: str | None

    @property
    def naming(self) -> Naming:
        at = self.remote.at
        holder = at if at.parent is None else at.parent
        return Naming(at.span.path, at.document.name or holder["name"].raw)
