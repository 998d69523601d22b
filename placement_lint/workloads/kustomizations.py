"""What kustomizations say of other files, for when they are not rendered. Few are parsed."""

import posixpath
from collections.abc import Container, Iterable, Mapping
from functools import cache, cached_property

from placement_lint.model.paths import beside, parent
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.text import Text

_FILE_NAME = r"(?i)(?<![\w.-])[\w.-]+\.(?:ya?ml|json)\b"
_ALTERS = ("patches", "replicas", "replacements", "components", "transformers", "../")
_NAMESPACE = r"""(?m)^namespace: *["']?([\w-]+)"""
_SETS_NAMESPACE = r"(?m)^namespace:"
# Any word but a key, outside comments and `images`.
_PATH = r"(?m)(?<!\S)#.*|^images:(?:.*\n(?=[\s#-]))*+.*|(?<![\w./-])([\w./-]++)(?!:\s)"


class Kustomizations:
    def __init__(self, snapshot: Snapshot, texts: Mapping[str, Text]) -> None:
        self.snapshot = snapshot
        self._texts = texts
        self._by_folder = {beside(path, "."): path for path in texts}
        self._patching = _by_file_name(text for text in texts.values() if text.has("patches"))
        self._patches = cache(self._read_patches)
        self._named = cache(self._read_names)

    def patching_with(self, path: str) -> list[str]:
        """The kustomizations that list the file as a patch."""
        candidates = self._patching.get(posixpath.basename(path), ())
        return [candidate for candidate in candidates if path in self._patches(candidate)]

    def reach_of_patch(self, path: str) -> set[str]:
        """The files that a patch in this file, or in this kustomization, could alter."""
        return self._reach([path] if path in self._texts else self.patching_with(path))

    @cached_property
    def given_a_namespace(self) -> set[str]:
        return self._reach(
            path for path, text in self._texts.items() if text.matches(_SETS_NAMESPACE)
        )

    @cached_property
    def given_patches(self) -> set[str]:
        """The files to which a kustomization may add something, or in which it may change it."""
        return self._reach(path for path, text in self._texts.items() if text.has_which(_ALTERS))

    def given_one_of(self, namespaces: Container[str]) -> set[str]:
        """The files that a kustomization puts into one of these namespaces."""
        named = ((path, text.found(_NAMESPACE)) for path, text in self._texts.items())
        return self._reach(path for path, found in named if found and found[0] in namespaces)

    def is_left_out(self, path: str) -> bool:
        """Whether the file lies beside a kustomization, and none names it."""
        nearest = self._by_folder.get(beside(path, "."))
        if nearest is None or path in self._named(nearest):
            return False
        return not any(
            path in self._named(k) for k in self._naming.get(posixpath.basename(path), ())
        )

    @cached_property
    def _naming(self) -> dict[str, list[str]]:
        return _by_file_name(self._texts.values())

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
        words, folder = self._texts[kustomization].found(_PATH), parent(kustomization)
        return {posixpath.normpath(f"{folder}/{word}") for word in words}

    def _read_patches(self, kustomization: str) -> set[str]:
        return {
            beside(kustomization, item.raw or item["path"].raw)
            for document in self.snapshot.documents(kustomization)
            for key in ("patches", "patchesStrategicMerge")
            for item in document.top[key].items()
        }


def _by_file_name(kustomizations: Iterable[Text]) -> dict[str, list[str]]:
    """The paths of those that mention each name."""
    naming: dict[str, list[str]] = {}
    for text in kustomizations:
        for name in text.found(_FILE_NAME):
            naming.setdefault(name, []).append(text.path)
    return naming
