"""Text is read as kubectl reads it, and each value keeps its place."""

import json

import pytest

from placement_lint.sources.documents import read_documents
from placement_lint.sources.embedded import embedded_documents


def data(text):
    contents = read_documents(text, "a.yaml")
    assert contents.errors == []
    return [document.top.data for document in contents.documents]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("yes", True),
        ("Off", False),
        ("n", False),
        ("~", None),
        ("", None),
        ("010", 8),
        ("0x1F", 31),
        ("1_000", 1000),
        ("1e3", 1000.0),
        ("1.20", 1.2),
        ("1.2.3", "1.2.3"),
        ("12:30", "12:30"),
        ("2026-01-02", "2026-01-02"),
        ("12e4567", "12e4567"),
        ("9" * 30, 1e30),
        ("9" * 5000, "9" * 5000),
        ("'true'", "true"),
        ("!!str 1", "1"),
        ("[nginx:1.0]", ["nginx:1.0"]),
        ('"it\\\'s"', "it's"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_scalars(written, value):
    (document,) = data(f"key: {written}\n")
    assert (document["key"], type(document["key"])) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{a: 1, a: 2}", {"a": 2}),
        ("{<<: {a: 1}, a: 2}", {"a": 2}),
        ("{a: 2, <<: {a: 1}}", {"a": 1}),
        ("{<<: [{a: 1}, {a: 2, b: 3}]}", {"a": 1, "b": 3}),
        ("{a: &x [1], b: *x}", {"a": [1], "b": [1]}),
        ("{on: 1, 2: 3}", {"true": 1, "2": 3}),
    ],
)
def test_keys_merges_and_aliases(text, expected):
    assert data(f"top: {text}\n") == [{"top": expected}]


@pytest.mark.parametrize(
    "text",
    [
        "a: 1\n---\nb: 2\n",
        "# Top.\n---\n---\na: 1\n--- # Next.\n\n---\nb: 2\n---\n",
        "%YAML 1.1\n---\na: 1\n...\nb: 2\n",
        "a: 1\r\n---\r\nb: 2",
        "a: 1\n---\n\ufeffb: 2\n",
        '{"a": 1}\n{"b": 2}\n',
        '{"a": 1}{"b": 2}',
        '\t{\n\t"a"\n\t: 1}\n{"b": 2}',
        "kind: List\nitems: [{a: 1}, {kind: List, items: [{b: 2}]}]\n",
    ],
)
def test_ways_to_write_two_documents(text):
    found = [{k: v for k, v in d.items() if k != "kind"} for d in data(text)]
    assert found == [{"a": 1}, {"b": 2}]


def test_json_that_is_not_yaml():
    value = {"k" * 2000: "\U0001f680\u2028"}
    assert data(json.dumps(value)) == [value]


def test_the_items_of_a_typed_list_get_its_kind():
    text = "apiVersion: v1\nkind: NodeList\nitems: [{metadata: {name: a}}]\n"
    assert [(d.kind, d.name) for d in read_documents(text, "a.yaml").documents] == [("Node", "a")]


def test_a_broken_document_hides_no_other():
    contents = read_documents("a: 1\n---\nb: [\n---\nc: 3\n", "a.yaml")
    assert [document.top.data for document in contents.documents] == [{"a": 1}, {"c": 3}]
    assert [error.span.line for error in contents.errors] == [3]


def test_yaml_in_a_string_points_into_the_file():
    (outer,) = read_documents("a: 1\ntext: |\n  top:\n    key: value\n", "a.yaml").documents
    (inner,) = embedded_documents(outer.top["text"])
    assert inner.top.at("top.key").span == ("a.yaml", 4, 5, 4, 15)
