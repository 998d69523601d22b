"""What kustomizations say of other files, for when they are not rendered. Few are parsed."""

import posixpath
import re
from collections.abc import Container, Iterable, Mapping
from functools import cache, cached_property

from placement_lint.model.paths import beside, parent
from placement_lint.sources.snapshot import Snapshot

_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]+\.(?:ya?ml|json)\b")
_ALTERS = re.compile(r"patches|replicas|replacements|components|transformers|\.\./")
_COMMENT = re.compile(r"(?<!\S)#.*")
_NAMESPACE = re.compile(r"""^namespace: *["']?([\w-]+)""", re.M)
_PATH = re.compile(r"(?<![\w./-])[\w./-]++(?!:\s)")  # Any word but a key.


class Kustomizations:
    def __init__(self, snapshot: Snapshot, texts: Mapping[str, str]) -> None:
        self.snapshot = snapshot
        self._texts = texts
        self._by_folder = {beside(path, "."): path for path in texts}
        self._naming: dict[str, list[str]] = {}
        for path, text in texts.items():
            for name in set(_FILE_NAME.findall(text)) if "patches" in text else ():
                self._naming.setdefault(name, []).append(path)
        self._patches = cache(self._read_patches)
        self._named = cache(self._read_names)

    def patching_with(self, path: str) -> list[str]:
        """The kustomizations that list the file as a patch."""
        candidates = self._naming.get(posixpath.basename(path), ())
        return [candidate for candidate in candidates if path in self._patches(candidate)]

    def reach_of_patch(self, path: str) -> set[str]:
        """The files that a patch in this file, or in this kustomization, could alter."""
        return self._reach([path] if path in self._texts else self.patching_with(path))

    @cached_property
    def given_a_namespace(self) -> set[str]:
        return self._reach(
            path for path, text in self._texts.items() if "\nnamespace:" in f"\n{text}"
        )

    @cached_property
    def given_patches(self) -> set[str]:
        """The files to which a kustomization may add something, or in which it may change it."""
        return self._reach(path for path, text in self._texts.items() if _ALTERS.search(text))

    def given_one_of(self, namespaces: Container[str]) -> set[str]:
        """The files that a kustomization puts into one of these namespaces."""
        named = ((path, _NAMESPACE.search(text)) for path, text in self._texts.items())
        return self._reach(path for path, found in named if found and found[1] in namespaces)

    def is_left_out(self, path: str) -> bool:
        """Whether the file lies beside a kustomization, and none names it."""
        nearest = self._by_folder.get(beside(path, "."))
        if nearest is None or path in self._named(nearest):
            return False
        name = posixpath.basename(path)
        return not any(name in text and path in self._named(k) for k, text in self._texts.items())

    def _reach(self, kustomizations: Iterable[str]) -> set[str]:
        """At least the files that they include, at any depth: every value is taken for a path."""
        found: set[str] = set()
        pending = list(kustomizations)
        while pending:
            new = self._named(pending.pop()) - found
            found |= new
            pending += (self._by_folder[path] for path in new & self._by_folder.keys())
        return found

    def _read_names(self, kustomization: str) -> set[str]:
        text, folder = self._texts[kustomization], parent(kustomization)
        words = set(_PATH.findall(_COMMENT.sub("", text) if "#" in text else text))
        return {posixpath.normpath(f"{folder}/{word}") for word in words}

    def _read_patches(self, kustomization: str) -> set[str]:
        return {
            beside(kustomization, item.raw or item["path"].raw)
            for document in self.snapshot.documents(kustomization)
            for key in ("patches", "patchesStrategicMerge")
            for item in document.top[key].items()
        }
