"""Reads the files whose format is ours: the config, a baseline, a pool file."""

import json
from pathlib import Path
from typing import Any, NoReturn

from placement_lint.model.document import Document, Field
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.prose import listed, near_spelling
from placement_lint.model.tree import Mapping, Scalar, Span
from placement_lint.sources.documents import read_documents
from placement_lint.sources.snapshot import RefusedFileError, Snapshot
from placement_lint.sources.text import decode

_TYPES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
    "number": "a number",
    "object": "a mapping",
    "string": "a string",
}


def reject(at: Field, problem: str) -> NoReturn:
    """Stop the run, naming the file and line."""
    raise PlacementLintError(f"{at.span.path}:{at.span.line}: {problem}")


def did_you_mean(word: str, choices: list[str]) -> str:
    """A hint that follows a complaint about `word`."""
    if near := near_spelling(word, choices, 0.6):
        return f"did you mean {near!r}?"
    return f"expected {listed(choices, 'or', limit=8)}"


def load(snapshot: Snapshot, path: str) -> Field:
    """The file's only document. One with nothing in it reads as an empty mapping."""
    try:
        contents = read_documents(decode(snapshot.read_bytes(path)), path)
    except RefusedFileError as refusal:
        raise PlacementLintError(f"{path}: {refusal}") from None
    for error in contents.errors:
        raise PlacementLintError(f"{path}:{error.span.line}: {error.problem}")
    documents = [document for document in contents.documents if document.top]
    if len(documents) > 1:
        reject(documents[1].top, "expected one document, and this is a second")
    if not documents:
        return Document(Mapping(Span(path, 1, 1, 1, 1), {})).top
    for duplicate in documents[0].duplicates:
        line = duplicate.lost_key.line
        raise PlacementLintError(f"{path}:{line}: the key {duplicate.key!r} is written twice")
    return documents[0].top


def validate(top: Field, schema_name: str) -> None:
    """Hold a document to `schemas/<schema_name>.schema.json`, and reject its first mistake."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    resource = Path(__file__).parents[1] / "schemas" / f"{schema_name}.schema.json"
    validator = Draft202012Validator(json.loads(resource.read_text("utf-8")))
    mistakes = [_describe(top, best_match([error])) for error in validator.iter_errors(top.data)]
    if mistakes:
        # A misspelled key also leaves a required one missing; the misspelling says more.
        reject(*min(mistakes, key=lambda mistake: (not mistake[0], mistake[0].span)))


def _describe(top: Field, error: Any) -> tuple[Field, str]:
    at = top
    for step in error.absolute_path:
        at = at.items()[step] if isinstance(step, int) else at[step]
    where = at.dotted or "the file"
    expected = error.validator_value
    match error.validator:
        case "additionalProperties":
            known = list(error.schema.get("properties", ()))
            key = next(key for key in error.instance if key not in known)
            return at[key], f"unknown key {key!r}; {did_you_mean(key, known)}"
        case "required":
            key = next(key for key in expected if key not in error.instance)
            return at[key], f"{where} needs the key {key!r}"
        case "enum":
            choices = [choice for choice in expected if isinstance(choice, str)]
            return at, f"{where} cannot be {at.raw!r}; {did_you_mean(at.raw, choices)}"
        case "type":
            types = [expected] if isinstance(expected, str) else expected
            quote = "string" in types and at and isinstance(at.node, Scalar)
            wanted = listed((_TYPES[name] for name in types), "or")
            return at, f"{where} must be {wanted}" + (f'; write "{at.raw}"' if quote else "")
    return at, f"{where}: {error.message}"
