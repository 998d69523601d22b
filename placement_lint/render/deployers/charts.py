"""What the deployers of charts share: layers that cannot be read, patches, and hooks."""

import re
from collections.abc import Iterable, Iterator

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import parent
from placement_lint.model.remote import Remote
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.assembling import as_string
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources.embedded import tops_of

HOOK = "helm.sh/hook"
_DECRYPT = "Check the decrypted rendering too: `RENDER | placement-lint check -`."
_GO_GETTER = re.compile(
    r"git::(?P<url>\w+://[^/]+/[^?@]+?)(?:(?:@|//)(?P<path>[^?]*))?(?:\?.*?ref=(?P<ref>[^&]*).*)?"
)


def from_go_getter(url: str, at: Field) -> Remote | None:
    git = _GO_GETTER.fullmatch(url)
    return git and Remote.git(git["url"], git["ref"] or "", git["path"] or "", at)


def not_here(title: str, at: Field) -> NotRenderedError:
    remedy = "Keep placement values in the repository. If it has none, accept the gap."
    reason = f"the values in {title}, which is not in the repository"
    return NotRenderedError("unknown-value", reason, at, remedy)


def add_file(values: Values, path: str, at: Field, catalog: Catalog) -> Iterator[Doubt]:
    """Add a values file that may be encrypted."""
    documents = catalog.repository.snapshot.documents(path)
    if not documents:
        catalog.add_values_file(values, path)
    for document in documents:
        yield from add_layer(values, document.top, path, at)


def add_layer(values: Values, layer: Field, title: str, at: Field) -> Iterator[Doubt]:
    """Add a layer that may be encrypted. SOPS leaves the keys of a YAML file in the clear."""
    tops = tops_of(layer)
    is_whole = any(top["sops"] and top.entries().keys() <= {"sops", "data"} for top in tops)
    if is_whole or layer.raw.startswith("ENC["):
        why = NotRenderedError("encrypted", f"the encrypted values in {title}", at, _DECRYPT, layer)
        yield Doubt(why, values)
    elif layer.unknown and not any(top.is_mapping for top in tops):
        reason = f"the values in {title}, which are known only at run time"
        yield Doubt(NotRenderedError("unknown-value", reason, at), values)
    else:
        values.add(layer)


def patching(at: Field, patches: Iterable[tuple[Field, Field]]) -> list[Kustomization]:
    """A post-renderer for patches, each with its target, if there are any."""
    listed = [Patch("patches", as_string(body), target) for body, target in patches if body]
    return [Kustomization(at.span.path, parent(at.span.path), at, patches=listed)] if listed else []


def is_hook(document: Document) -> bool:
    return bool(document.top.at("metadata.annotations")[HOOK])
