"""Where a URL from the repository may be asked for: the schemes, the mirrors and the hosts."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from placement_lint.download.failure import DownloadError
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.remote import without_secrets

_SECURE = {"helm": ("https",), "file": ("https",), "oci": ("oci",), "git": ("https", "ssh")}
_MIRRORED = ("https", "http", "oci", "ssh", "git", "file")
_PORTS = {"https": 443, "oci": 443, "http": 80, "ssh": 22, "git": 9418}
_NAME = r"\w[\w.-]*|\[[0-9a-f:]+\]"
_HOST = re.compile(rf"(?:\*\.)?(?:{_NAME})(?::\d+)?|\*", re.A)
# Programs differ on odd URLs, and must not read another host out of one than we do.
_URL = re.compile(
    rf"[a-z]+://(?:[\w.~%:+=][\w.~%:+=!$-]*@)?(?:{_NAME})(?::\d+)?(?:[/?][^\s\\]*)?", re.A | re.I
)
_SCP = re.compile(r"(\w[\w.-]*@\w[\w.-]*):(?!-)/?([^\s\\]+)", re.A)


class Route(NamedTuple):
    """`url` is what is asked for. `mirror` is the TO that it lies under, if any."""

    url: str
    scheme: str
    host: str
    port: int
    mirror: str = ""

    @property
    def origin(self) -> tuple[str, str, int]:
        return self.scheme, self.host, self.port


class Routes:
    """With no `hosts`, all are allowed."""

    def __init__(self, mirrors: Iterable[str] = (), hosts: Iterable[str] = ()) -> None:
        self._mirrors = sorted(map(_mirror, mirrors), key=lambda pair: -len(pair[0]))
        given = list(hosts)
        self.hosts = [host.lower() for text in given for host in text.replace(",", " ").split()]
        for host in self.hosts or given:
            if not _HOST.fullmatch(host):
                shown = without_secrets(host)
                raise PlacementLintError(f"--allow-host cannot be {shown!r}: write it as ghcr.io")

    def allows(self, host: str, port: int) -> bool:
        name = f"[{host}]" if ":" in host else host.lower()
        return not self.hosts or any(
            written == allowed or (allowed[0] == "*" and written.endswith(allowed[1:]))
            for allowed in self.hosts
            for written in (name, f"{name}:{port}")
        )

    def admit(self, route: Route) -> Route:
        if route.host and not self.allows(route.host, route.port):
            raise not_allowed(route.host)
        return route

    def to(self, url: str, kind: str) -> Route:
        """The way to a URL of the repository, whether or not its host is allowed."""
        route = self._mirrored(url) or _parse(url)
        if not route.mirror and route.scheme not in _SECURE[kind]:
            allowed = " or ".join(_SECURE[kind])
            raise DownloadError(f"{url} is not {allowed}, and so can be had only through --mirror")
        return _in_a_clone(route) if kind == "git" and route.scheme == "file" else route

    def onward(self, start: Route, link: str) -> Route:
        """The way to what an index or a redirect at `start` points to."""
        try:
            url = urljoin(start.url, link.strip().replace(" ", "%20"))
        except ValueError:
            raise DownloadError(f"{link!r} is not a URL") from None
        if start.mirror:
            route = _parse(url)._replace(mirror=start.mirror)
            if route.origin == start.origin and (route.host or _is_under(url, start.mirror)):
                return route
        return self.to(url, "oci" if url.startswith("oci://") else "file")

    def _mirrored(self, url: str) -> Route | None:
        """A login in the URL is for the original, and is dropped."""
        url = re.sub(r"^(https?://)[^/@]*@", r"\1", url)
        for start, mirror in self._mirrors:
            if not f"{url}/".startswith(start):
                continue
            rest = url[len(start) :]
            # `https://example.com` does not stand for `https://example.com.evil.org`.
            if re.fullmatch(r"\w+://[^/]+", start) and rest[:1] not in "/":
                continue
            route = _parse(mirror + rest)._replace(mirror=mirror)
            if route.origin != _parse(mirror).origin or not _is_under(route.url, mirror):
                raise DownloadError(f"{url} leads out of its mirror")
            return route
        return None


def not_allowed(host: str) -> DownloadError:
    return DownloadError(f"it needs {host}, which is not among the allowed hosts")


def _in_a_clone(route: Route) -> Route:
    """Hosts serve `x` and `x.git` alike, but `git clone` names its folder `x`."""
    url = route.url.rstrip("/")
    plain = url.removesuffix(".git")
    is_renamed = Path(unquote(urlsplit(plain).path)).is_dir() and _is_under(plain, route.mirror)
    is_there = Path(unquote(urlsplit(url).path)).exists()
    return route._replace(url=plain) if is_renamed and not is_there else route


def _is_under(url: str, mirror: str) -> bool:
    steps = re.split(r"[/\\]", unquote(url[len(mirror) :]))
    return url.startswith(mirror) and ".." not in steps


def _parse(url: str) -> Route:
    if url.startswith("file:///") and url.isprintable():
        return Route(url, "file", "", 0)
    scp = _SCP.fullmatch(url)
    spelled_out = f"ssh://{scp[1]}/{scp[2]}" if scp else url
    try:
        if _URL.fullmatch(spelled_out) and url.isprintable():
            parts = urlsplit(spelled_out)
            port = parts.port or _PORTS.get(parts.scheme, 0)
            return Route(url, parts.scheme, parts.hostname or "", port)
    except ValueError:
        pass
    raise DownloadError(f"{url!r} is not a URL that can be downloaded")


def _mirror(text: str) -> tuple[str, str]:
    start, _, mirror = text.partition("=")
    if mirror and "://" not in mirror and not _SCP.fullmatch(mirror):
        mirror = Path(mirror).expanduser().absolute().resolve().as_uri() + "/" * (mirror[-1] == "/")
    if start.endswith("/") and not mirror.endswith("/") and mirror:
        mirror += "/"
    elif mirror.endswith("/") and not start.endswith(("/", ":")):
        mirror = mirror[:-1]
    try:
        if start and _parse(mirror).scheme in _MIRRORED:
            return start, mirror
    except DownloadError:
        pass
    shown = without_secrets(text)
    raise PlacementLintError(f"--mirror cannot be {shown!r}: write FROM=TO, with a URL or a folder")
