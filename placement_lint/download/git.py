"""One commit of a git repository.

It is fetched into an empty, bare repository and never checked out, so no hook, filter or submodule
comes into play.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from placement_lint.cache.downloads import Receipt
from placement_lint.download import limits, versions
from placement_lint.download.archives import is_inside, target_of, with_links_followed
from placement_lint.download.assignment import Assignment, Content
from placement_lint.download.failure import DownloadError
from placement_lint.download.proxy import through_proxy

_COMMIT = re.compile(r"[0-9a-f]{40}")
_SHORT_COMMIT = re.compile(r"[0-9a-f]{7,39}")
_TAGS = "refs/tags/"
_LINK = "120000"
# The others say where a repository is, or have git trace what it sends.
_KEPT = re.compile(r"(?!GIT_)|GIT_(?:CONFIG_|SSH|SSL_|ASKPASS|EXEC_PATH|HTTP_|PROXY_SSL)")
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "gc.auto=0",
    "maintenance.auto=false",
    "http.lowSpeedLimit=1",
    f"http.lowSpeedTime={limits.SILENCE_SECONDS}",
)

_Git = Callable[..., Path]


class _Blob(NamedTuple):
    id: str
    size: int


def get(assignment: Assignment) -> Content | None:
    route = assignment.admit(assignment.routes.to(assignment.remote.url, "git"))
    wanted = assignment.remote.version
    with through_proxy(assignment, route) as proxies:
        environment = {name: text for name, text in os.environ.items() if _KEPT.match(name)}
        environment |= proxies | {
            "GIT_ALLOW_PROTOCOL": f"https:ssh:{route.scheme}",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_DIR": str(assignment.folder / "git"),
            "LC_ALL": "C",
        }
        settings = [*_SETTINGS, *([f"http.proxy={proxies['HTTPS_PROXY']}"] if proxies else [])]
        options = [word for setting in settings for word in ("-c", setting)]

        def git(*arguments: str, stdin: bytes = b"") -> Path:
            command = ["git", *options, *arguments]
            return assignment.programs.run(command, assignment.folder, environment, stdin)

        git("init", "--quiet", "--bare", "--template=")
        refs = {} if _COMMIT.fullmatch(wanted) else _refs(git, route.url)
        ref, pinned = _choose(refs, wanted)
        if assignment.has(refs.get(ref, "")):
            return None
        commit = _fetch(git, route.url, ref, is_named=ref in refs)
    is_range = ref.startswith(_TAGS) and not pinned
    resolved = ref.removeprefix(_TAGS)[:100] if is_range else commit[:12]
    return Content(_files(git, commit), Receipt(resolved, refs.get(ref, commit), pinned))


def _refs(git: _Git, url: str) -> dict[str, str]:
    lines = git("ls-remote", "--", url).read_text("utf-8", "replace").splitlines()
    return {name: commit for commit, _, name in (line.partition("\t") for line in lines)}


def _choose(refs: dict[str, str], wanted: str) -> tuple[str, bool]:
    """The ref or commit that is meant, and whether it is pinned."""
    for ref in (wanted or "HEAD", f"refs/{wanted}", _TAGS + wanted, f"refs/heads/{wanted}"):
        if ref in refs and (ref == "HEAD" or ref.startswith("refs/")):
            return ref, ref.startswith(_TAGS)
    if _COMMIT.fullmatch(wanted) or _SHORT_COMMIT.fullmatch(wanted):
        return wanted, True
    tags = [ref.removeprefix(_TAGS) for ref in refs if ref.startswith(_TAGS)]
    if wanted and (tag := versions.newest(tags, wanted)):
        return _TAGS + tag, False
    raise DownloadError(f"it has no branch or tag {wanted}" if wanted else "it has no commit")


def _fetch(git: _Git, url: str, ref: str, is_named: bool) -> str:
    """Returns the commit. Only its own files are fetched, where the server can do that."""
    fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    revision = "FETCH_HEAD" if is_named else ref
    try:
        git(*fetch, "--depth=1", "--", url, ref)
    except DownloadError as error:
        if error.passing or (is_named and "shallow" not in str(error)):
            raise
        everything = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        git(*fetch, "--", url, *([ref] if is_named else everything))
    try:
        return git("rev-parse", "--verify", f"{revision}^{{commit}}").read_text("ascii").strip()
    except DownloadError:
        raise DownloadError(f"it has no commit {ref}") from None


def _files(git: _Git, commit: str) -> Iterator[tuple[str, bytes]]:
    """A link that leaves the repository is left out: few have to do with what is deployed."""
    files, links = dict[str, _Blob](), dict[str, _Blob]()
    for row in git("ls-tree", "-r", "-l", "-z", commit).read_bytes().split(b"\0")[:-1]:
        about, _, name = row.decode(errors="replace").partition("\t")
        mode, kind, blob, size = about.split()
        if kind == "blob" and is_inside(name):
            (links if mode == _LINK else files)[name] = _Blob(blob, int(size))
    _check_size([*files.values(), *links.values()])
    texts = ((name, data.decode(errors="replace")) for name, data in _read(git, links))
    targets = {name: target for name, text in texts if (target := target_of(name, text))}
    files = with_links_followed(files, targets)
    _check_size(list(files.values()))
    return _read(git, files)


def _check_size(blobs: list[_Blob]) -> None:
    if len(blobs) > limits.FILES:
        raise DownloadError(f"it has more than {limits.FILES:,} files")
    if sum(blob.size for blob in blobs) > limits.GIT_BYTES:
        raise DownloadError.too_large(limits.GIT_BYTES)


def _read(git: _Git, files: dict[str, _Blob]) -> Iterator[tuple[str, bytes]]:
    if not files:
        return
    ids: Iterable[str] = (blob.id for blob in files.values())
    with git("cat-file", "--batch", stdin="\n".join(ids).encode()).open("rb") as batch:
        for name, blob in files.items():
            batch.readline()
            yield name, batch.read(blob.size + 1)[:-1]
