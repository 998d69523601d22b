"""One file over HTTP. Each redirect is held to the same rules as the first URL."""

import base64
import hashlib
import http.client
import re
import ssl
import time
import urllib.request
from functools import cache
from io import BufferedIOBase
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from placement_lint.cache.downloads import Receipt
from placement_lint.download import limits
from placement_lint.download.assignment import Assignment, Content
from placement_lint.download.failure import DownloadError
from placement_lint.download.routes import Route
from placement_lint.model.version import VERSION

_MOST_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 429, 500, 502, 503, 504)
_PINNED = re.compile(r"[/=_-](?:v?\d+\.\d+\.\d+|[0-9a-f]{40})(?![0-9a-z])")


class Login(NamedTuple):
    """It is sent to `origin` alone, unless it is for `everywhere`."""

    origin: tuple[str, str, int]
    username: str = ""
    password: str = ""
    everywhere: bool = False
    authority: str = ""
    certificate: str = ""
    key: str = ""

    @classmethod
    def written_in(cls, route: Route) -> "Login":
        url = urlsplit(route.url)
        return cls(route.origin, unquote(url.username or ""), unquote(url.password or ""))

    def __repr__(self) -> str:
        return f"Login({self.origin})"


def get_file(assignment: Assignment) -> Content | None:
    """A file counts as pinned if its URL holds a version or a commit."""
    url = assignment.remote.url
    data = read(assignment, assignment.routes.to(url, "file"), limits.FILE_BYTES)
    checksum = hashlib.sha256(data).hexdigest()
    pinned = bool(_PINNED.search(url, url.find("/", len("https://"))))
    return (
        None
        if assignment.has(checksum)
        else Content([(assignment.remote.path, data)], Receipt("", checksum, pinned))
    )


def read(assignment: Assignment, route: Route, most: int, login: Login | None = None) -> bytes:
    login = login or Login.written_in(route)
    try:
        for _ in range(_MOST_REDIRECTS):
            if assignment.admit(route).scheme == "file":
                with open(urllib.request.url2pathname(urlsplit(route.url).path), "rb") as file:  # noqa: PTH123
                    return _body(assignment, file, most)
            with _ask(route, login) as response:
                if response.status not in _REDIRECTS:
                    return _answer(assignment, route, response, most)
                route = assignment.routes.onward(route, response.headers.get("Location", ""))
    except (OSError, http.client.HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        passing = isinstance(cause, ConnectionError | TimeoutError | http.client.HTTPException)
        reason = getattr(cause, "strerror", None) or str(cause)
        raise DownloadError(
            f"{route.url} cannot be read ({reason})",
            passing or isinstance(cause, ssl.SSLEOFError),
        ) from None
    raise DownloadError(f"it is redirected more than {_MOST_REDIRECTS} times")


def _ask(route: Route, login: Login) -> http.client.HTTPResponse:
    if route.scheme not in ("https", "http"):
        raise DownloadError(f"{route.url} is no file on a web server")
    url = urlsplit(route.url)
    bare = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
    headers = {"User-Agent": f"placement-lint/{VERSION}"}
    is_meant = login.everywhere or login.origin == route.origin
    if login.username and is_meant:
        secret = base64.b64encode(f"{login.username}:{login.password}".encode()).decode()
        headers["Authorization"] = f"Basic {secret}"
    # These handlers neither follow a redirect nor raise on a status.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    if route.scheme == "https":
        tls = _tls(login.authority, login.certificate if is_meant else "", login.key)
        opener.add_handler(urllib.request.HTTPSHandler(context=tls))
    request = urllib.request.Request(quote(bare, safe="%/:=&?~#+!$,;'@()*[]"), headers=headers)
    response: http.client.HTTPResponse = opener.open(request, timeout=limits.SILENCE_SECONDS)
    return response


@cache
def _tls(authority: str, certificate: str, key: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if authority:
        context.load_verify_locations(authority)
    if certificate:
        context.load_cert_chain(certificate, key or None, password="")
    return context


def _answer(
    assignment: Assignment, route: Route, response: http.client.HTTPResponse, most: int
) -> bytes:
    if response.status != 200:
        answer = f"{response.status} {http.client.responses.get(response.status, '')}"
        raise DownloadError(f"{route.url} answered {answer}", response.status in _PASSING)
    data = _body(assignment, response, most)
    if response.length:
        raise DownloadError(f"{route.host} dropped the connection", passing=True)
    return data


def _body(assignment: Assignment, stream: BufferedIOBase, most: int) -> bytes:
    data, deadline = bytearray(), time.monotonic() + limits.SECONDS
    while piece := stream.read1(1 << 16):
        data += piece
        if len(data) > most:
            raise DownloadError.too_large(most)
        if time.monotonic() > deadline or assignment.programs.stopped.is_set():
            raise DownloadError(f"it took more than {limits.SECONDS} seconds")
    return bytes(data)
