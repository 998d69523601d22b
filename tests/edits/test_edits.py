import codecs
import json

import pytest

from placement_lint.edits import Editor, apply_fixes
from placement_lint.model.edit import Append, Fix, Move, Put, Remove, Rename
from placement_lint.sources.documents import read_documents
from placement_lint.sources.embedded import embedded_documents
from placement_lint.sources.text import decode

GPU = {"key": "gpu", "operator": "Exists"}


def fix_of(text, *edits):
    """Each edit names its field by a route such as `a/0/b`. The step `|` enters a string."""
    top = read_documents(text, "f.yaml").documents[0].top

    def at(route):
        field = top
        for step in filter(None, route.split("/")):
            if step == "|":
                field = embedded_documents(field)[0].top
            else:
                field = field.items()[int(step)] if step.isdigit() else field[step]
        return field

    return Fix(
        tuple(
            kind(at(route), *(map(at, rest) if kind is Move else rest))
            for kind, route, *rest in edits
        )
    )


CASES = {
    "quotes a boolean": ("a: true  # why\n", [(Put, "a", "true")], 'a: "true"  # why\n'),
    "quotes as the file does": ("a: on\nb: '1'\n", [(Put, "a", "on")], "a: 'on'\nb: '1'\n"),
    "keeps single quotes": ("a: 'x'\n", [(Put, "a", "it's")], "a: 'it''s'\n"),
    "keeps a plain scalar plain": ('b: "x"\na: x\n', [(Put, "a", "X")], 'b: "x"\na: X\n'),
    "unquotes a number": ('a: "30"\n', [(Put, "a", 30)], "a: 30\n"),
    "keeps an unused anchor": ("a: &x old\n", [(Put, "a", "new")], "a: &x new\n"),
    "replaces a folded scalar": ("a: >-\n  x\nb: 1\n", [(Put, "a", "z")], "a: z\nb: 1\n"),
    "makes missing parents once": (
        "s:\n    x: 1\n# end\n",
        [(Put, "s/sel/a", "b"), (Put, "s/sel/c", "y")],
        's:\n    x: 1\n    sel:\n        a: b\n        c: "y"\n# end\n',
    ),
    "adds after commented-out members": (
        "a:\n  x: 1\n  # y: 2\n",
        [(Put, "b", 1)],
        "a:\n  x: 1\n  # y: 2\nb: 1\n",
    ),
    "keeps dashes flush": (
        "c:\n- x\n",
        [(Append, "t", GPU), (Append, "t", {"key": "b"})],
        "c:\n- x\nt:\n- key: gpu\n  operator: Exists\n- key: b\n",
    ),
    "learns from another document": (
        "a: 1\n---\nc:\n-   x\n",
        [(Append, "t", GPU)],
        "a: 1\nt:\n-   key: gpu\n    operator: Exists\n---\nc:\n-   x\n",
    ),
    "follows flow items": (
        "t:\n  - { key: a }\n",
        [(Append, "t", GPU)],
        "t:\n  - { key: a }\n  - { key: gpu, operator: Exists }\n",
    ),
    "follows quoted items": (
        't:\n- key: "a"\n',
        [(Append, "t", GPU)],
        't:\n- key: "a"\n- key: "gpu"\n  operator: "Exists"\n',
    ),
    **{
        f"fills `t:{blank}`": (
            f"t:{blank} # none\nz: 1\n",
            [(Append, "t", GPU)],
            "t: # none\n  - key: gpu\n    operator: Exists\nz: 1\n",
        )
        for blank in ("", " []", " null", " ~")
    },
    "appends in a flow": ("t: [a, b] # c\n", [(Append, "t", "d")], "t: [a, b, d] # c\n"),
    "keeps a trailing comma": (
        "t: [\n  {key: a},  # c\n]\n",
        [(Append, "t", {"key": "b"})],
        "t: [\n  {key: a},  # c\n  {key: b},\n]\n",
    ),
    "keeps JSON compact": (
        '{"a":1,"e":"\\ud83d\\ude00"}',
        [(Append, "t", GPU)],
        '{"a":1,"e":"\\ud83d\\ude00","t":[{"key":"gpu","operator":"Exists"}]}',
    ),
    "keeps JSON's tabs": (
        '{\n\t"t": []\n}\n',
        [(Append, "t", {"key": "b"})],
        '{\n\t"t": [\n\t\t{\n\t\t\t"key": "b"\n\t\t}\n\t]\n}\n',
    ),
    "renames inside quotes": ("'a': 1 # c\n", [(Rename, "a", "b")], "'b': 1 # c\n"),
    "renames and puts": ("a: 1\n", [(Rename, "a", "b"), (Put, "a", "")], 'b: ""\n'),
    "removes an item's first key": ("t:\n- a: 1\n  b: 2\n", [(Remove, "t/0/a")], "t:\n- b: 2\n"),
    "removes an item's only key": ("t:\n- a: 1\n- b\n", [(Remove, "t/0/a")], "t:\n- {}\n- b\n"),
    "removes the only entry": ("s: # c\n  a: 1\nz: 1\n", [(Remove, "s/a")], "s: {} # c\nz: 1\n"),
    "leaves a removed line's comment": ("a: 1\nb: 2 # c\n", [(Remove, "b")], "a: 1\n# c\n"),
    "removes JSON's last entry": (
        '{\n  "a": 1,\n  "b": 2\n}',
        [(Remove, "b")],
        '{\n  "a": 1\n}',
    ),
    "moves with comments": (
        "s:\n  # why\n  sel: # how\n    a: b\n  t:\n    s:\n      c: 1\n",
        [(Move, "s/sel", "s/t/s")],
        "s:\n  t:\n    s:\n      c: 1\n      # why\n      sel: # how\n        a: b\n",
    ),
    "moves out of an item": (
        "c:\n- sel:\n    a: b\n  name: x\n",
        [(Move, "c/0/sel", "")],
        "c:\n- name: x\nsel:\n  a: b\n",
    ),
    "moves into a missing parent": ("a: 1\nb: [x]\n", [(Move, "b", "c")], "a: 1\nc:\n  b: [x]\n"),
    "edits beside a merge": (
        "x: &x {a: 1}\nm:\n  <<: *x\n  b: 1\nl: [*x, 1]\n",
        [(Put, "m/b", 2), (Put, "m/c", 3), (Put, "l/1", 4)],
        "x: &x {a: 1}\nm:\n  <<: *x\n  b: 2\n  c: 3\nl: [*x, 4]\n",
    ),
    "appends after an alias": (
        "x: &x a\nt:\n- *x\n",
        [(Append, "t", "b")],
        "x: &x a\nt:\n- *x\n- b\n",
    ),
    "edits inside a | block": (
        "v: |\n  t:\n  - a\n  b: 1\nz: 1\n",
        [(Append, "v/|/t", "c")],
        "v: |\n  t:\n  - a\n  - c\n  b: 1\nz: 1\n",
    ),
    "edits an item of a List": (
        "kind: PodList\nitems:\n- a: 1\n- a: 2\n",
        [(Put, "b", 1)],
        "kind: PodList\nitems:\n- a: 1\n  b: 1\n- a: 2\n",
    ),
    "keeps the blank lines of |+": ("a: |+\n  x\n\n", [(Put, "b", 1)], "a: |+\n  x\n\nb: 1\n"),
    "keeps mixed line ends": (
        "a:\r\n  x: 1\r\nb:\n  y: 1",
        [(Put, "a/z", 1), (Put, "b/z", 1)],
        "a:\r\n  x: 1\r\n  z: 1\r\nb:\n  y: 1\n  z: 1",
    ),
}


@pytest.mark.parametrize(("before", "edits", "after"), CASES.values(), ids=CASES)
def test_edit(before, edits, after):
    fix = fix_of(before, *edits)
    assert Editor(before).can_apply(fix)
    assert apply_fixes(before.encode(), [fix]) == (after.encode(), [fix])


REFUSED = {
    "an anchor in use": ("a: &x 1\nb: *x\n", (Put, "a", 2)),
    "below an alias": ("a: &x {k: 1}\nb: *x\n", (Put, "b/n", 2)),
    "a merged entry": ("a: &x {k: 1}\nb: {<<: *x}\n", (Put, "b/k", 2)),
    "the source of a merge": ("a: &x {k: 1}\nb: {<<: *x}\n", (Put, "a/k", 2)),
    "uncovering a merged entry": ("a: &x {k: 1}\nb: {<<: *x, k: 2}\n", (Remove, "b/k")),
    "uncovering a duplicate": ("k: 1\nk: 2\n", (Remove, "k")),
    "removing an anchor": ("a: {k: &x 1}\nb: *x\n", (Remove, "a")),
    "a template": ("a: 1\nb: {{ x }}\n", (Put, "a", 2)),
    "a variable": ("a: ${X}\n", (Put, "a", 2)),
    "a tag": ("a: !!str 1\n", (Put, "a", 2)),
    "an encrypted file": ("a: 1\nb: ENC[AES256_GCM,data:x]\n", (Put, "a", 2)),
    "a quoted string": ('v: "a: 1"\n', (Put, "v/|/a", 2)),
    "a folded string": ("v: >\n  a: 1\n", (Put, "v/|/a", 2)),
    "a shared | block": ("v: &x |\n  a: 1\nw: *x\n", (Put, "v/|/a", 2)),
    "a key that is taken": ("a: 1\nb: 2\n", (Rename, "a", "b")),
    "a move onto a key": ("a: 1\nm: {a: 2}\n", (Move, "a", "m")),
    "a move into itself": ("a: {b: {c: 1}}\nz: 1\n", (Move, "a", "a/b")),
    "a move that would drop a comment": ("a: 1 # c\nm: {b: 2}\n", (Move, "a", "m")),
    "appending to a mapping": ("a: {b: 1}\n", (Append, "a", 1)),
    "a key below a scalar": ("a: 1\n", (Put, "a/b", 1)),
    "an explicit key": ("? a\n: 1\n", (Put, "b", 1)),
    "ending an open | block": ("a: |\n  x", (Put, "b", 1)),
    "old Mac line ends": ("a: 1\rb: 2\r", (Put, "b", 1)),
}


@pytest.mark.parametrize(("text", "edit"), REFUSED.values(), ids=REFUSED)
def test_refused(text, edit):
    fix = fix_of(text, edit)
    assert not Editor(text).can_apply(fix)
    assert apply_fixes(text.encode(), [fix]) == (text.encode(), [])


def test_a_fix_across_files_is_refused():
    tops = [read_documents("a: 1\nb: 1\n", path).documents[0].top for path in ("x", "y")]
    assert not Editor("a: 1\nb: 1\n").can_apply(Fix((Put(tops[0]["a"], 2), Put(tops[1]["b"], 2))))


def test_fixes_that_meet_wait_for_the_next_pass():
    text = "a: 1\nb: 2\nc: 3\n"
    edits = [(Put, "s/x", 1), (Put, "s/y", 1), (Put, "a", 5), (Remove, "a"), (Rename, "b", "s")]
    fixes = [fix_of(text, edit) for edit in edits]
    data, applied = apply_fixes(text.encode(), fixes)
    assert (data, applied) == (b"a: 5\nb: 2\nc: 3\ns:\n  x: 1\n", [fixes[0], fixes[2]])


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
    ],
)
def test_encoding_stays(mark, codec):
    data = mark + "{k: é😀, a: 1}\r\n".encode(codec)
    fixed, _ = apply_fixes(data, [fix_of(decode(data), (Put, "a", 2))])
    assert fixed == mark + "{k: é😀, a: 2}\r\n".encode(codec)


def test_undecodable_bytes_are_left_alone():
    data = b"a: 1 # caf\xe9\n"
    assert apply_fixes(data, [fix_of(decode(data), (Put, "a", 2))]) == (data, [])


def test_every_item_of_a_one_line_list_is_fixed_in_one_pass():
    text = json.dumps({"kind": "List", "items": [{"a": True}] * 200})
    fixes = [Fix((Put(d.top["a"], "true"),)) for d in read_documents(text, "f").documents]
    assert apply_fixes(text.encode(), fixes) == (text.replace("true", '"true"').encode(), fixes)
