"""A scheduler extender. It is shown the nodes that passed every filter, which nothing else is."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

from conformance.api import LOOPBACK
from conformance.scenario import Json, Order


class Extender(HTTPServer):
    """Lets pods bind in the given `order`; with none, it only records what each was offered."""

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), _Filter)
        self.order: Order | None = None
        self.offers: dict[str, list[Json]] = {}
        """By the pod's uid."""
        self._random = Random(0)

    def expect(self, order: Order | None) -> None:
        self.order = order
        self.offers.clear()
        self._random.seed(0)

    def choose(self, pod: Json, nodes: list[Json]) -> list[Json]:
        nodes = sorted(nodes, key=lambda node: node["metadata"]["name"])
        self.offers[pod["metadata"]["uid"]] = nodes
        match self.order:
            case "scored":
                return nodes
            case "first":
                return nodes[:1]
            case "last":
                return nodes[-1:]
            case "scattered":
                return [self._random.choice(nodes)]
        return []


class _Filter(BaseHTTPRequestHandler):
    server: Extender

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chosen = self.server.choose(asked["Pod"], asked["Nodes"]["items"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"Nodes": {"items": chosen}}).encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keep the run's output to its results."""


@contextmanager
def serving() -> Iterator[Extender]:
    with Extender() as extender:
        threading.Thread(target=extender.serve_forever, daemon=True).start()
        try:
            yield extender
        finally:
            extender.shutdown()
