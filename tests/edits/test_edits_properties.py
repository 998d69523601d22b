"""Random edits of random documents, checked against the same edits of the plain data."""

import copy
import itertools
import json
import random
import re

import pytest

from placement_lint.edits import apply_fixes
from placement_lint.model.edit import Append, Fix, Move, Put, Remove, Rename
from placement_lint.sources.documents import read_documents
from placement_lint.sources.embedded import embedded_documents

STYLES = ("block", "mixed", "flow", "json", "json-line", "embedded", "list")
SCALARS = ("a", "NoSchedule", "true", "y", "010", "", "a: b", "it's # x", "é", 3, True, None)
ROUNDS = 150


class Author:
    """Makes data, and writes it with habits of its own."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = itertools.count()
        self.indent = self.random.choice((2, 4))
        self.list_indent = self.random.choice((0, self.indent))
        self.comments = self.random.choice((0, 0.25))

    def key(self):
        return f"k{next(self.serial)}"

    def mapping(self, depth, least=1):
        return {self.key(): self.value(depth - 1) for _ in range(self.random.randint(least, 3))}

    def value(self, depth):
        kind = self.random.random()
        if depth <= 0 or kind < 0.3:
            return self.random.choice(SCALARS)
        if kind < 0.7:
            return self.mapping(depth, least=0)
        return [self.value(depth - 1) for _ in range(self.random.randint(0, 3))]

    def remark(self):
        return f" # c{next(self.serial)}" if self.random.random() < self.comments else ""

    def scalar(self, value):
        if not isinstance(value, str):
            return json.dumps(value)
        forms = [json.dumps(value, ensure_ascii=False), "'" + value.replace("'", "''") + "'"]
        return self.random.choice(forms + [value] * 4 * (value in ("a", "NoSchedule")))

    def flow(self, value, margin, spread):
        if not value or not isinstance(value, dict | list):
            return self.scalar(value)
        spread = spread and self.random.random() < 0.7
        inner = margin + " " * self.indent
        is_list = isinstance(value, list)
        pairs = [("", v) for v in value] if is_list else [(f"{k}: ", v) for k, v in value.items()]
        members = [head + self.flow(item, inner, spread) for head, item in pairs]
        opening, closing = "[]" if is_list else "{}"
        last = self.random.choice(("", ","))
        if not spread:
            return (
                opening + self.random.choice((", ", f",\n{inner}")).join(members) + last + closing
            )
        commas = [","] * (len(members) - 1) + [last]
        lines = [f"{inner}{m}{c}{self.remark()}\n" for m, c in zip(members, commas, strict=True)]
        return f"{opening}{self.remark()}\n{''.join(lines)}{margin}{closing}"

    def block(self, value, margin, flow_share):
        lines = []
        is_list = isinstance(value, list)
        for key, item in enumerate(value) if is_list else value.items():
            head = margin + ("-" if is_list else f"{key}:")
            if lines and (remark := self.remark()):
                lines += [*self.random.choice(([], [""])), margin + remark.strip()]
            if item is None and self.random.random() < 0.5:
                lines.append(head + self.remark())
            elif item == "a" and self.random.random() < 0.5:
                lines += [f"{head} |-", f"{margin}  a"]
            elif not item or not isinstance(item, dict | list) or self.random.random() < flow_share:
                lines.append(f"{head} {self.flow(item, margin + ' ', True)}{self.remark()}")
            elif is_list:
                first, *rest = self.block(item, margin + "  ", flow_share)
                lines += [f"{head} {first.lstrip()}", *rest]
            else:
                step = self.list_indent if isinstance(item, list) else self.indent
                lines += [head + self.remark(), *self.block(item, margin + " " * step, flow_share)]
        return lines

    def text(self, data, style):
        if style.startswith("json"):
            compact = self.random.choice((None, (",", ":")))
            layout = {"indent": self.indent} if style == "json" else {"separators": compact}
            return json.dumps(data, **layout)
        if style == "flow":
            return self.flow(data, "", True)
        if style == "list":
            return "\n".join(self.block({"kind": "List", "items": [data, {"z": 1}]}, "", 0))
        if style == "embedded":
            return "\n".join(["v: |", *self.block(data, "  ", 0.2), "z: 1"])
        return "\n".join(self.block(data, "", 0.3 * (style == "mixed")))

    def edit(self, top):
        fields = list(top.walk())
        inner = fields[1:]
        entries = [field for field in inner if field.key]
        mapping = self.random.choice([field for field in fields if field.is_mapping or not field])
        absent = mapping[self.key()]
        lists = [field for field in inner if field.is_list or not field]
        leaves = [field for field in inner if not field.children()]
        return self.random.choice(
            (
                Put(self.random.choice(leaves), self.value(2)),
                Put(self.random.choice((absent, absent[self.key()])), self.value(2)),
                Append(self.random.choice([*lists, absent]), self.value(2)),
                Rename(self.random.choice(entries), self.key()),
                Remove(self.random.choice(inner)),
                Move(self.random.choice(entries), self.random.choice((mapping, mapping, absent))),
            )
        )


def top_of(text, style):
    contents = read_documents(text, "f.yaml")
    assert not contents.errors, text
    top = contents.documents[0].top
    return embedded_documents(top["v"])[0].top if style == "embedded" else top


def expected(data, edits):
    """Removals and renames wait until the end, so that every route stays as it was."""
    result = copy.deepcopy(data)

    def holder(route):
        value = result
        for step in route[:-1]:
            if (value[step] if isinstance(value, list) else value.get(step)) is None:
                value[step] = {}
            value = value[step]
        return value

    for edit in edits:
        route = edit.at.route
        if isinstance(edit, Put):
            holder(route)[route[-1]] = copy.deepcopy(edit.value)
        elif isinstance(edit, Append):
            old = holder(route)[route[-1]] if edit.at.node else holder(route).get(route[-1])
            holder(route)[route[-1]] = [*(old or []), edit.value]
        elif isinstance(edit, Move):
            holder((*edit.into.route, ""))[route[-1]] = edit.at.data
    leaving = [edit for edit in edits if isinstance(edit, Remove | Move | Rename)]
    for edit in sorted(leaving, key=lambda edit: edit.at.route, reverse=True):
        value = holder(edit.at.route).pop(edit.at.name)
        if isinstance(edit, Rename):
            holder(edit.at.route)[edit.key] = value
    return result


def scene(seed, style):
    author = Author(f"{style}{seed}")
    data = author.mapping(4, least=2)
    text = author.text(data, style) + author.random.choice(("\n", "\n", ""))
    text = text.replace("\n", author.random.choice(("\n", "\r\n")))
    top = top_of(text, style)
    assert top.data == data
    return author, text, top


def check(text, top, style, fixes):
    data, applied = apply_fixes(text.encode(), fixes)
    after = data.decode()
    edits = [edit for fix in applied for edit in fix.edits]
    assert top_of(after, style).data == expected(top.data, edits), (text, edits, after)
    assert sorted(re.findall(r"# c\d+", after)) == sorted(re.findall(r"# c\d+", text))
    # When an open last line goes, a blank one above it may become the last.
    may_end_blank = "" in text.splitlines() and any(isinstance(e, Remove | Move) for e in edits)
    assert after.endswith("\n") == text.endswith("\n") or (may_end_blank and after.endswith("\n"))
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)
    if style.startswith("json"):
        assert json.loads(after) == expected(top.data, edits)
    return after, applied


def is_subsequence(lines, of):
    remaining = iter(of)
    return all(line in remaining for line in lines)


def lines_at_stake(edit):
    """The edit's own lines, and those that may gain or lose a comma, a dash or a bracket."""
    fields = [edit.at, edit.into] if isinstance(edit, Move) else [edit.at]
    lines = set()
    for field in fields:
        present = next(place for place in (field, *field.ancestors()) if place.node)
        span, is_gone = present.span, field is edit.at and isinstance(edit, Remove | Move)
        if is_gone or not present.children():
            lines |= set(range(span.line, max(span.end_line, present.node.span.end_line) + 1))
        lines.add(span.line if isinstance(edit, Rename) else 0)
        holder = present.parent if is_gone else present
        if getattr(holder.node, "flow", False):
            lines |= {line for child in holder.children() for line in child.span[1::2]}
        if is_gone:
            following = [child for child in holder.children() if child.span > span]
            lines |= {*holder.span[1::2], *(child.span.line for child in following[:1])}
    return lines


@pytest.mark.parametrize("style", STYLES)
def test_one_edit_changes_its_field_and_no_other_line(style):
    made = 0
    for seed in range(ROUNDS):
        author, text, top = scene(seed, style)
        edit = author.edit(top)
        after, applied = check(text, top, style, [Fix((edit,))])
        made += len(applied)
        at_stake = lines_at_stake(edit)
        others = [
            line
            for number, line in enumerate(text.splitlines(), 1)
            if number not in at_stake and line.strip()[:1] not in ("", "#")
        ]
        assert is_subsequence(others, after.splitlines()), (text, edit, after)
    assert made > ROUNDS * 0.75


@pytest.mark.parametrize("together", [True, False], ids=["one fix", "several fixes"])
@pytest.mark.parametrize("style", STYLES)
def test_several_edits_compose(style, together):
    for seed in range(ROUNDS):
        author, text, top = scene(seed, style)
        edits = tuple(author.edit(top) for _ in range(3))
        check(text, top, style, [Fix(edits)] if together else [Fix((edit,)) for edit in edits])
