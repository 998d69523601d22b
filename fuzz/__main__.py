"""`python -m fuzz TARGET CORPUS [libFuzzer flags]`. CORPUS is a folder of inputs, and grows."""

import importlib
import os
import pkgutil
import sys
from random import Random

import atheris

from fuzz.mutation import mutate


def _mutate(data: bytes, most: int, seed: int) -> bytes:
    """Seldom by bytes, since that seldom leaves a valid file."""
    random = Random(seed)
    if random.random() < 0.1:
        return bytes(atheris.Mutate(data, most))
    for _ in range(random.randint(1, 2)):
        data = mutate(data, random)
    return data[:most]


def main() -> None:
    with atheris.instrument_imports(include=["placement_lint"]):
        import placement_lint
        from fuzz.targets import TARGETS

        # What the product imports only when it is needed would otherwise give no coverage.
        for module in pkgutil.walk_packages(placement_lint.__path__, "placement_lint."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of {', '.join(TARGETS)}.")
    os.environ["PATH"] = ""  # Starting helm or kustomize would take most of the time.
    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]], custom_mutator=_mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
