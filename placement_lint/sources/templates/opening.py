"""Marks in a parsed template what is not known: its expressions, and what it may add."""

from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span
from placement_lint.sources.templates.masking import Addition, Masked

_NAMES = ("name", "namespace")
"""These keep their text, by which messages tell objects apart."""


def restore(node: Node, masked: Masked, done: dict[Node, Node], key: str = "") -> Node:
    """The tree with its expressions back in place. `done` spares an anchor a second visit."""
    if node in done:
        return done[node]
    result = node
    if isinstance(node, Scalar) and (text := masked.restored(node.text)) != node.text:
        is_whole = not node.style and masked.is_expression(node.text) and key not in _NAMES
        result = Opaque(node.span) if is_whole else node.with_value(text, text)
    elif isinstance(node, Sequence):
        node.items[:] = [restore(item, masked, done) for item in node.items]
    elif isinstance(node, Mapping):
        if any(masked.restored(name) != name for name in node.entries):
            node.rest = Opaque(node.span)
        entries = {
            masked.restored(name): (span, restore(value, masked, done, name))
            for name, (span, value) in node.entries.items()
        }
        node.entries.clear()
        node.entries.update(entries)
    done[node] = result
    return result


def admit(root: Node, addition: Addition) -> None:
    """Open the collections that the added lines could belong to."""
    if not _admit(root, addition) and addition.indent is not None:
        _admit(root, Addition(addition.line, None))


def _admit(node: Node, addition: Addition) -> bool:
    """Follows the last entry that starts before the addition, down the tree."""
    line, indent = addition.line, addition.indent
    span = Span(node.span.path, line, 1, line, 2)
    if isinstance(node, Sequence):
        before = [item for item in node.items if item.span.line <= line]
        is_level = indent in (None, node.span.column - 1) and not addition.keys
        if node.flow and node.span.end_line <= line:
            return False
        found = bool(before) and _admit(before[-1], addition)
        if is_level or node.flow:
            node.items.append(Opaque(span))
        return found or is_level
    if not isinstance(node, Mapping) or (node.flow and node.span.end_line <= line):
        return False
    # Neither the entries of a merged anchor, nor those that were admitted before.
    own = [
        (key, name)
        for name, (key, value) in node.entries.items()
        if node.span[1:3] <= key[1:3] and key is not value.span
    ]
    level = min(own)[0].column - 1 if own else 0
    is_level = indent in (None, level) or node.flow
    earlier = [(key, name) for key, name in own if key.line <= line]
    is_deeper = indent is None or indent > level or (indent == level and not addition.keys)
    found = bool(earlier) and is_deeper and _admit_below(node, max(earlier)[1], addition, level)
    if is_level and not addition.is_item:
        if not addition.keys:
            node.open(span)
        for name in addition.keys:
            node.entries.setdefault(name, (span, Opaque(span)))
    return found or is_level


def _admit_below(holder: Mapping, name: str, addition: Addition, level: int) -> bool:
    key, value = holder.entries[name]
    is_blank = isinstance(value, Scalar) and not value.text and not value.style
    is_block = isinstance(value, Scalar) and value.style in ("|", ">") and addition.indent != level
    if is_blank or is_block:
        holder.entries[name] = (key, Opaque(value.span))
        return True
    return isinstance(value, Opaque) or _admit(value, addition)
