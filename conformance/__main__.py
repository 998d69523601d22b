"""`python -m conformance`: exits 0 if all agree, 1 on a disagreement, 2 if it could not run."""

import argparse
import signal
import sys
from itertools import islice
from typing import get_args

from conformance.cluster import Cluster
from conformance.control_plane import control_plane
from conformance.generate import scenarios
from conformance.product import Product
from conformance.run import run
from conformance.scenario import HarnessError, Kind


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m conformance",
        description="Compare placement-lint's verdicts with a real control plane on loopback.",
    )
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--count", type=int, default=3000, help="scenarios; default: %(default)s")
    parser.add_argument("--kind", choices=get_args(Kind), help="only scenarios of this kind")
    parser.add_argument(
        "--stop-at", type=int, default=3, metavar="N", help="disagreements; default: %(default)s"
    )
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("--count must be at least 1")
    chosen = (s for s in scenarios(arguments.seed) if arguments.kind in (None, s.kind))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with control_plane() as plane:
            version = plane.api.get("/version")["gitVersion"]
            print(f"# Kubernetes {version}, seed {arguments.seed}", flush=True)
            cluster, product = Cluster(plane), Product(plane.folder)
            tally = run(islice(chosen, arguments.count), cluster, product, arguments.stop_at)
    except HarnessError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    print(tally)
    return int(bool(tally.disagreements))


if __name__ == "__main__":
    sys.exit(main())
