"""Other ways to write a YAML file. Each takes its text and gives the bytes to check instead.

The layouts work on parse trees, so duplicate keys and unquoted booleans survive.
"""

import json
import re
from functools import cache
from textwrap import indent

from ruamel.yaml import YAML, MappingNode, ScalarNode, YAMLError

from placement_lint.sources.scalars import resolve

_LOST_IN_A_TREE = re.compile(r"# placement-lint:|: &\w|\{\{")


def _flow(node):
    if isinstance(node, ScalarNode):
        quoted = node.style or re.search(r": |[?,\[\]{}]", node.value)
        return json.dumps(node.value) if quoted else node.value
    if isinstance(node, MappingNode):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(value)}" for key, value in node.value) + "}"
    return "[" + ", ".join(map(_flow, node.value)) + "]"


def _is_one_line(node):
    return isinstance(node, ScalarNode) or not node.value


def _block(node):
    """Lists are not indented, as kubectl writes them and the examples do not."""
    if _is_one_line(node):
        return _flow(node)
    if not isinstance(node, MappingNode):
        return "\n".join("- " + indent(_block(item), "  ")[2:] for item in node.value)
    lines = []
    for key, value in node.value:
        text = indent(_block(value), "  " if isinstance(value, MappingNode) else "")
        lines.append(_flow(key) + (f": {_flow(value)}" if _is_one_line(value) else f":\n{text}"))
    return "\n".join(lines)


def _json(node):
    if isinstance(node, ScalarNode):
        return json.dumps(node.value if node.style else resolve(node.value))
    if isinstance(node, MappingNode):
        ends, parts = "{}", [f"{json.dumps(k.value)}: {_json(v)}" for k, v in node.value]
    else:
        ends, parts = "[]", [_json(item) for item in node.value]
    body = indent(",\n".join(parts), "  ")
    return f"{ends[0]}\n{body}\n{ends[1]}" if parts else ends


@cache
def _trees(text):
    """None for what is not YAML, or holds an ignore comment, an anchor or a template."""
    try:
        return (
            None
            if _LOST_IN_A_TREE.search(text)
            else list(YAML(typ="safe", pure=True).compose_all(text))
        )
    except YAMLError:
        return None


def _laid_out(write):
    def style(text):
        trees = _trees(text)
        return ("---\n".join(f"{write(tree)}\n" for tree in trees) if trees else text).encode()

    return style


STYLES = {
    "as written": lambda text: text.encode(),
    "block": _laid_out(_block),
    "flow": _laid_out(_flow),
    "JSON": _laid_out(_json),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}
