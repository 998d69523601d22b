"""`python -m fuzz.seeds CORPUS TEST...` stores the repository that each test sets up."""

import hashlib
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from fuzz.trees import pack
from placement_lint.sources.snapshot import Snapshot

_LARGEST = 8_000


def main(corpus: Path, tests: list[str]) -> None:
    project = Path.cwd()

    def store(snapshot: Snapshot, directory: Path, *_: object, **__: object) -> None:
        if directory != project and 0 < len(data := pack(directory)) <= _LARGEST:
            (corpus / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)
        pytest.skip("only its files are wanted")

    corpus.mkdir(parents=True, exist_ok=True)
    with patch.object(Snapshot, "__init__", store):
        pytest.main(["--quiet", "--no-summary", "--assert=plain", *tests])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).absolute(), sys.argv[2:])
