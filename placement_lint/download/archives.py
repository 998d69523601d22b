"""The files of a packaged chart or a git tree, with their names and links kept inside it."""

import gzip
import io
import posixpath
import tarfile
import zlib
from collections.abc import Mapping
from typing import TypeVar

from placement_lint.download import limits
from placement_lint.download.failure import DownloadError

T = TypeVar("T")
_LINKS_IN_A_ROW = 8


def is_inside(name: str) -> bool:
    steps = name.split("/")
    return name.isprintable() and "\\" not in name and not {"", ".", ".."} & set(steps)


def target_of(link: str, target: str) -> str | None:
    """The name that a symbolic link leads to; None if that is outside."""
    name = posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
    return name if is_inside(name) else None


def with_links_followed(files: Mapping[str, T], links: Mapping[str, str]) -> dict[str, T]:
    """The files, also under the names that links give them. A link that loops gives none."""
    found = dict(files)
    acyclic = {link: to for link, to in links.items() if not f"{link}/".startswith(f"{to}/")}
    leading_to: dict[str, list[str]] = {}
    for link, target in acyclic.items():
        leading_to.setdefault(target, []).append(link)
    fresh = list(found) if leading_to else []
    for _ in range(_LINKS_IN_A_ROW):
        names, fresh = fresh, []
        for name in names:
            target = name
            while target:
                for alias in (link + name[len(target) :] for link in leading_to.get(target, ())):
                    if alias not in found:
                        found[alias] = found[name]
                        fresh.append(alias)
                target = posixpath.dirname(target)
            if len(found) > limits.FILES:
                raise DownloadError(f"with its links it has more than {limits.FILES:,} files")
    return found


def chart_files(archive: bytes) -> dict[str, bytes]:
    """By their names below the chart's folder."""
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(archive)).read(limits.CHART_BYTES + 1)
        _check_size(len(unpacked))
        with tarfile.open(fileobj=io.BytesIO(unpacked), mode="r:") as tar:
            files = _members(tar)
    except (tarfile.TarError, zlib.error, EOFError, OSError, ValueError, RecursionError):
        raise DownloadError("it is not a readable chart archive") from None
    _check_size(sum(map(len, files.values())))
    if "Chart.yaml" not in files:
        raise DownloadError("its archive has no Chart.yaml")
    return files


def _members(tar: tarfile.TarFile) -> dict[str, bytes]:
    files, links = {}, {}
    for member in tar:
        whole = member.name.removeprefix("./").rstrip("/")
        name = whole.partition("/")[2]
        if not is_inside(whole) and whole not in ("", "."):
            raise DownloadError(f"its archive has a path that leads out of it: {member.name!r}")
        if member.issym() or member.islnk():
            start, target = (name, member.linkname) if member.issym() else ("", member.linkname)
            if not (inner := target_of(start, target)):
                raise DownloadError(f"its archive has a link that leads out of it: {whole!r}")
            links[name] = inner if member.issym() else inner.partition("/")[2]
        elif not member.isdir():
            if not member.isfile() or member.issparse():
                raise DownloadError(f"its archive holds {whole!r}, which is no regular file")
            if name and (stream := tar.extractfile(member)):
                files[name] = stream.read()
    return with_links_followed(files, links)


def _check_size(size: int) -> None:
    if size > limits.CHART_BYTES:
        raise DownloadError(f"it unpacks to more than {limits.CHART_BYTES >> 20} MiB")
