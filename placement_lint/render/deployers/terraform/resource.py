"""One resource that Terraform deploys, as the renderers need it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span
from placement_lint.render.deployers.terraform import typed
from placement_lint.render.deployers.terraform.origin import Applied, Files
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site
from placement_lint.sources import limits
from placement_lint.sources.documents import place
from placement_lint.sources.file_names import is_terraform_name
from placement_lint.sources.parser import ParseError
from placement_lint.terraform.environment import Resource, gap_for
from placement_lint.terraform.texts import HOLE
from placement_lint.terraform.values import Text, Unknown

_ONLY_APPLIED = "Write placement values out in the repository. If it has none, accept the gap."
_PLACING = re.compile(r"(?i)(?:tolerations|selector|affinity|constraints|resources)\W*:")


def refusal_for(unknown: Unknown, what: str) -> NotRenderedError:
    gap = gap_for(unknown, what)
    # Whether broken HCL is also a finding is for the reader of pools to say.
    kind = "not-evaluated" if gap.kind == "unreadable" else gap.kind
    # Applied values give pools only, so they would not close this gap.
    remedy = _ONLY_APPLIED if kind == "unknown-value" and not unknown.variable else gap.remedy
    return NotRenderedError(kind, gap.reason, place(unknown.span), remedy)


class Deployable:
    def __init__(self, resource: Resource, files: Files) -> None:
        self.resource = resource
        self.arguments = resource.values
        self._files = files
        self._sketched: dict[Node | None, Node] = {}

    @property
    def title(self) -> str:
        """Its address. In a public module, the call and the key say all that the user wrote."""
        instance, name = self.resource.instance, self.resource.environment.name
        address = self.resource.address
        if instance.module.folder.pinned and (caller := instance.module.caller):
            key = instance.key
            address = caller.address + (f'["{key.value}"]' if isinstance(key, Text) else "")
        return f"{address} ({name})" if name else address

    def site(self, namespace: str = "") -> Site:
        origin, environment = self.resource.origin, self.resource.environment
        entry_points = tuple(dict.fromkeys((*origin.entry_points, self.arguments.span.path)))
        inputs = frozenset(environment.files)
        return Site(self.title, entry_points, origin.destination, namespace, self.title, inputs)

    def document(self, root: Node) -> Document:
        is_typed = self.resource.type in typed.TYPES and "config_map" not in self.resource.type
        return Applied(self.site(), self._files, is_typed, self._inside).document(root)

    def _inside(self, string: Node | None) -> Node | None:
        string = self._sketched.get(string, string)
        with suppress(ParseError):
            for document in self.resource.documents_in(replace(self.arguments, node=string)):
                return document.root if document.top.children() else None
        return None

    def printable(self, node: Node) -> Node:
        """With each unknown value as text: what is known of it, and a placeholder for the rest."""
        match node:
            case Opaque():
                unknown = self.resource.unknown(replace(self.arguments, node=node))
                text = unknown.sketch.value if unknown and unknown.sketch else HOLE
                self._sketched[string := Scalar(node.span, text, text)] = node
                return string
            case Sequence():
                return node.with_items([*map(self.printable, node.items)])
            case Mapping():
                entries = {k: (at, self.printable(v)) for k, (at, v) in node.entries.items()}
                return node.with_entries(entries)
        return node

    def stood_for(self, document: Document) -> list[Field]:
        """The files that it was made from, which need no check of their own."""
        keys = {key.path: key for key in self._keys(document.root, 0)}
        return [place(key) for path, key in keys.items() if not is_terraform_name(path)]

    def _keys(self, node: Node | None, depth: int) -> Iterator[Span]:
        """A file that only gave a value may hold more that nothing deploys."""
        if isinstance(node, Mapping):
            for key, value in node.entries.values():
                yield from () if key == value.span else (key,)
                yield from self._keys(value, depth)
        elif isinstance(node, Sequence):
            yield from (key for item in node.items for key in self._keys(item, depth))
        elif isinstance(node, Scalar) and depth < limits.EMBEDDING and _PLACING.search(node.text):
            yield from self._keys(self._inside(node), depth + 1)

    def documents_in(self, string: Field) -> list[Document]:
        """Raises `NotRenderedError` if it is unknown as a whole, or is no YAML."""
        try:
            found = self.resource.documents_in(string)
        except ParseError as error:
            if self.resource.unknown(string):
                raise self.why_unknown(string) from None
            reason = f"{self.title} is given text that is not YAML ({error.problem})"
            raise NotRenderedError("failed-build", reason, string, "Correct the text.") from None
        roots = [document.root for document in found if document.top.children()]
        if not roots and (string.unknown or self.resource.unknown(string)):
            raise self.why_unknown(string)
        return [*map(self.document, roots)]

    def why_unknown(self, field: Field) -> NotRenderedError:
        """The first cause at or below one of its arguments."""
        causes = filter(None, map(self.resource.unknown, field.walk()))
        cause = next(causes, Unknown(field.span, "it is not known"))
        name = field.route[0] if field.route else "arguments"
        block = re.sub(r"\[\d+\]", "", self.title)  # One gap for all that a `count` makes.
        return refusal_for(cause, f"the {name} of {block}")
