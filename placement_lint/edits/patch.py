"""Edits as a patch that `git apply` takes."""

import json
import re
from difflib import unified_diff

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def patch(path: str, before: str, after: str) -> str:
    """`path` starts at the repository's top. Line ends stay as the file has them."""
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), old, new)
    return f"diff --git {old} {new}\n" + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s"\\]', name) else name
