"""The child process that evaluates. It is run as a script, and asks its parent for every file.

Each message is a line of JSON. The parent sends `[path, text, external code]`. The child sends
`["import", [folder, name]]` any number of times, and then `["value", text]` or `["error", text]`.
"""

import json
import sys
from contextlib import suppress
from typing import Any

import rjsonnet


def _send(*message: object) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


def _receive() -> Any:
    return json.loads(sys.stdin.readline() or "null")


def _imported(folder: str, name: str) -> tuple[str, str]:
    _send("import", [folder, name])
    path, text = _receive()
    if path is None:
        raise LookupError(text)
    return path, _supported(path, text)


def _supported(path: str, text: str) -> str:
    """The library lacks this one name of the standard."""
    return text.replace("std.thisFile", json.dumps(path.lstrip("/")))


def _limit(name: str, most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has these.
        import resource

        resource.setrlimit(getattr(resource, name), (most, most))


def main(memory: int, seconds: int) -> None:
    _limit("RLIMIT_AS", memory)
    _limit("RLIMIT_CPU", seconds)  # In case the parent is killed, and cannot end it.
    _limit("RLIMIT_CORE", 0)
    while request := _receive():
        path, text, codes = request
        try:
            value = rjsonnet.evaluate_snippet(
                path,
                _supported(path, text),
                ext_codes=codes,
                import_callback=_imported,
                max_trace=3,
            )
            _send("value", value)
        except (RuntimeError, LookupError) as error:
            _send("error", str(error))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
