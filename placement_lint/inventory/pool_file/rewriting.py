"""Edits a pool file's text."""

from collections.abc import Sequence
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from placement_lint.inventory.pool_file.format import PoolFile
from placement_lint.inventory.pool_file.spelling import NODE_KEYS, Data, lines


def rewrite(text: str, file: PoolFile, revised: dict[int, Data], added: list[Data]) -> str:
    """Change only what differs, so that comments and hand-written settings stay."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    first = next(iter(file.top["pools"].items()), None)
    offset = 0 if first and first.span.column == len("- x") else 2
    yaml.indent(mapping=2, sequence=offset + 2, offset=offset)
    tree = yaml.load(text)
    for number, data in revised.items():
        keys = (*NODE_KEYS, "serves") if "serves" in data else NODE_KEYS
        _merge(tree["pools"][number], yaml.load("\n".join(lines(data))), keys)
    if not tree["pools"]:
        tree["pools"].fa.set_block_style()
    for data in added:
        own = {key: value for key, value in data.items() if tree.get(key) != value}
        tree["pools"].append(yaml.load("\n".join(lines(own))))
    output = StringIO()
    yaml.dump(tree, output)
    return output.getvalue()


def _merge(old: Any, new: Any, keys: Sequence[str]) -> None:
    for key in keys:
        was, now = old.get(key), new.get(key)
        if now is None:
            old.pop(key, None)
        elif was == now:
            continue
        elif type(was) is not type(now) or not isinstance(was, dict | list) or _is_shared(was):
            old[key] = now
        elif isinstance(was, dict):
            _merge(was, now, list({**was, **now}))
        else:
            _merge_items(was, now)


def _merge_items(old: Any, new: Any) -> None:
    wanted, present = set(map(repr, new)), set(map(repr, old))
    for index in reversed(range(len(old))):
        if repr(old[index]) not in wanted:
            del old[index]
    old.extend(item for item in new if repr(item) not in present)


def _is_shared(collection: Any) -> bool:
    """Whether an anchor or a merge key ties it to other entries, which must not change with it."""
    return bool(collection.anchor.value or getattr(collection, "merge", None))
