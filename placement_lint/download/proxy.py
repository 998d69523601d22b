"""A proxy on loopback that holds helm and git to the allowed hosts.

A registry names further hosts as it goes: one for tokens, another for blobs. Neither program can be
told which it may follow, but both obey a proxy. TLS passes through unread.
"""

import base64
import http.client
import os
import select
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from placement_lint.download import limits
from placement_lint.download.assignment import Assignment
from placement_lint.download.failure import DownloadError
from placement_lint.download.routes import Route, not_allowed

_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY")
_PLAIN_HTTP = "it was sent on to plain http, which can be had only through --mirror"


@contextmanager
def through_proxy(assignment: Assignment, route: Route) -> Iterator[dict[str, str]]:
    """The variables that send a program through the proxy; none if every host is allowed."""
    if not assignment.routes.hosts or not route.host:
        yield {}
        return
    with _Proxy(assignment, route) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = dict.fromkeys(_VARIABLES, f"http://127.0.0.1:{server.server_address[1]}")
        settings["NO_PROXY"] = ""
        try:
            yield settings | {name.lower(): value for name, value in settings.items()}
        except DownloadError as error:
            raise server.refusal or error from None
        finally:
            server.shutdown()


class _Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, assignment: Assignment, route: Route) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.assignment = assignment
        self.route = route
        self.refusal: DownloadError | None = None


class _Connection(socketserver.StreamRequestHandler):
    server: _Proxy
    rbufsize = 0
    timeout = limits.SILENCE_SECONDS

    def handle(self) -> None:
        with suppress(OSError, ValueError, http.client.HTTPException):
            method, target, version = self.rfile.readline(1 << 16).decode("ascii").split()
            is_tunnel = method == "CONNECT"
            url = urlsplit(f"//{target}" if is_tunnel else target)
            host, port = url.hostname or "", url.port or 80
            headers = http.client.parse_headers(self.rfile)
            if refusal := self._refusal(host, port, is_tunnel):
                self.server.refusal = refusal
                self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                return
            self.server.assignment.hosts.add(host)
            with _connect(host, port, is_tunnel) as far:
                if is_tunnel:
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    path = url._replace(scheme="", netloc="").geturl()
                    kept = [
                        f"{k}: {v}" for k, v in headers.items() if "connection" not in k.lower()
                    ]
                    # The next request may be for another host, and so must come through anew.
                    lines = [f"{method} {path} {version}", *kept, "Connection: close", "", ""]
                    far.sendall("\r\n".join(lines).encode("latin-1"))
                _relay(self.connection, far)

    def _refusal(self, host: str, port: int, is_tunnel: bool) -> DownloadError | None:
        route = self.server.route
        if not self.server.assignment.routes.allows(host, port):
            return not_allowed(host)
        return None if is_tunnel or route.mirror else DownloadError(_PLAIN_HTTP)


def _connect(host: str, port: int, is_tunnel: bool) -> socket.socket:
    """Through the user's own proxy, if there is one."""
    proxy = getproxies().get("https") or os.environ.get("ALL_PROXY")
    if not is_tunnel or not proxy or proxy_bypass(host):
        return socket.create_connection((host, port), limits.SILENCE_SECONDS)
    url = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    login = base64.b64encode(unquote(f"{url.username}:{url.password or ''}").encode()).decode()
    connection = http.client.HTTPConnection(url.hostname or "", url.port, limits.SILENCE_SECONDS)
    headers = {"Proxy-Authorization": f"Basic {login}"} if url.username else {}
    connection.set_tunnel(host, port, headers)
    connection.connect()
    tunnel: socket.socket = connection.sock
    return tunnel


def _relay(near: socket.socket, far: socket.socket) -> None:
    other, size = {near: far, far: near}, 0
    while size <= limits.GIT_BYTES and (ready := select.select(other, (), (), limits.SECONDS)[0]):
        for source in ready:
            if not (data := source.recv(1 << 16)):
                return
            other[source].sendall(data)
            size += len(data)
