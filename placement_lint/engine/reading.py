"""The pipeline's steps that read: from files to trees, and from trees to the model."""

import os
import posixpath
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from placement_lint.clusters import MARKS
from placement_lint.clusters.shared_gpus import SHARING_MARKS
from placement_lint.engine.config import NAMES
from placement_lint.engine.ignores import IGNORE_MARK
from placement_lint.model.config import Config
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options, Progress
from placement_lint.model.pool import Inventories
from placement_lint.render.deployers.kinds import DEPLOYER_MARKS, KINDS, WORDS
from placement_lint.render.request import REFERRED, Rendered
from placement_lint.sources.documents import Contents
from placement_lint.sources.file_names import TEMPLATE_FILES, is_noise, is_script_name
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import Scan, scan
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot
from placement_lint.workloads.extraction import Extract, Extractor, vocabulary
from placement_lint.workloads.kustomizations import Kustomizations

_NODE_TOOLS = ("gcloud ", "az aks ", "eksctl ")
_Test = Callable[[str], bool]


class Files(NamedTuple):
    """What was scanned, and the means to read more in the same way."""

    scan: Scan
    vocabulary: Vocabulary
    excluded: _Test
    kustomizations: Kustomizations
    extractor: Extractor

    def standing(self, rendered: Rendered) -> list[Document]:
        """The written documents that no rendering stands for."""
        return [document for document in self.scan.written if not rendered.replaced(document)]


def load(
    scope: Scope, options: Options, config: Config, nodes: Inventories, left_out: frozenset[str]
) -> Files:
    excluded = _exclusions(scope, options, config.path, nodes, left_out)
    words = _words(tuple(config.fields), options.shortcuts)
    found = _scan(scope, words, excluded, options.progress)
    kustomizations = Kustomizations(scope.snapshot, found.kustomizations)
    return Files(found, words, excluded, kustomizations, Extractor(config, kustomizations))


def extract(files: Files, rendered: Rendered) -> Extract:
    documents, written = files.standing(rendered) + rendered.documents, files.scan.written
    defaults = [d for d in written if d.path.endswith("values.yaml") and rendered.replaced(d)]
    return files.extractor.extract(documents, defaults, rendered.unrendered)


def _exclusions(
    scope: Scope, options: Options, config: str | None, nodes: Inventories, more: frozenset[str]
) -> _Test:
    """The config's `exclude`, our own files, and inventories that may not be quoted."""
    own = {p.at.span.path for p in nodes.at(options.nodes).pools if not p.at.document.quotable}
    own |= {path for path in (config, options.baseline) if path} | more
    is_untracked = _untracked(scope) if options.tracked_only else lambda path: False
    return lambda path: (
        path in own
        or posixpath.basename(path) in NAMES
        or scope.is_excluded(path)
        or is_untracked(path)
    )


def _untracked(scope: Scope) -> _Test:
    snapshot, root = scope.snapshot, scope.repository
    if root is None:
        raise PlacementLintError("--tracked-only needs a git repository")
    kept = {os.path.normpath(root / name) for name in snapshot.tracked(root)}
    directory = str(snapshot.directory)
    return lambda path: os.path.normpath(os.path.join(directory, path)) not in kept


@cache  # The states of a run share what they have parsed for one and the same vocabulary.
def _words(spellings: tuple[str, ...], shortcuts: bool) -> Vocabulary:
    return vocabulary(spellings, KINDS, WORDS, shortcuts)


def _scan(scope: Scope, words: Vocabulary, excluded: _Test, progress: Progress | None) -> Scan:
    snapshot, targets = scope.snapshot, list(scope.paths)
    if scope.context:
        # A hook names every staged file: also those that a walk leaves out, and templates and
        # scripts, which only pick what to report on and need not be YAML.
        named = (path for path in targets if not (is_noise(path) or _is_no_yaml(snapshot, path)))
        targets = [*named, scope.context]
    marks = (IGNORE_MARK, *MARKS, *SHARING_MARKS, *REFERRED, *DEPLOYER_MARKS)
    found = scan(snapshot, targets, words, excluded, progress, marks)
    if programs := [path for path in found.paths if path.endswith(".jsonnet")]:
        from placement_lint.render.jsonnet.programs import evaluate_all

        for path, contents in evaluate_all(snapshot, programs, words):
            found.take_evaluated(snapshot.open(path), contents)
    for path in filter(is_script_name, found.paths):
        if snapshot.kind(path) != "link" and (text := snapshot.open(path)).has_which(_NODE_TOOLS):
            from placement_lint.inventory.scripts import commands_in

            if commands := commands_in(text.whole(), path):
                found.take_evaluated(text, Contents(commands))
    return found


def _is_no_yaml(snapshot: Snapshot, path: str) -> bool:
    is_named_so = path.lower().endswith(TEMPLATE_FILES) or is_script_name(path)
    return is_named_so and snapshot.is_file(path)
