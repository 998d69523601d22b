"""A repository as one input: each file follows a line such as `==> main.tf`."""

import re
from pathlib import Path

HEADER = b"==> "
_HEADER_LINE = re.compile(rb"^%s((?:\.?\w[\w.-]{0,60}/){0,8}\.?\w[\w.-]{0,60})\n" % HEADER, re.M)


def pack(folder: Path) -> bytes:
    files = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return b"".join(
        b"%s%s\n%s\n" % (HEADER, name.as_posix().encode(), path.read_bytes())
        for name, path in sorted(files.items())
        if ".git" not in name.parts
    )


def unpack(data: bytes, folder: Path) -> None:
    """Raises `OSError` if one name is both a file's and a folder's."""
    _, *parts = _HEADER_LINE.split(data)
    for name, content in zip(parts[::2], parts[1::2], strict=True):
        path = folder / name.decode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
