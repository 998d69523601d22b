"""What may give pods default requests and limits, and is not evaluated."""

from placement_lint.sources.file_names import is_declarative_name
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

# These fit YAML, JSON and HCL alike, and a patch's path too.
_LIMIT_RANGE = r"""\bkind["']? *[:=] *["']?LimitRange\b"""
_AMOUNTS = r"\bresources\W{1,200}(requests|limits)\b"
_SIGNS = (
    ("kyverno.io/", r"\bgenerate\b|GeneratingPolicy", _LIMIT_RANGE),
    ("kyverno.io/", r"\bmutate\b|MutatingPolicy", _AMOUNTS),
    ("mutations.gatekeeper.sh", r"\blocation\W.*\.resources\b"),
    ("MutatingAdmissionPolicy", r"\bresources\b.{0,80}\b(requests|limits)\b|" + _AMOUNTS),
    ("ProjectRequest", _LIMIT_RANGE),
    ("PROJECT_NAME", _LIMIT_RANGE),
    ("redhatcop.redhat.io", _LIMIT_RANGE),
    ("capsule.clastix.io", r"\blimitRanges\b"),
    ("cattle.io", "containerDefaultResourceLimit"),
)
"""A word, which is quick to seek, and the patterns that a file with it must match too."""
_WORDS = tuple(dict.fromkeys(word for word, *_ in _SIGNS))


def source_of_defaults(snapshot: Snapshot, scan: Scan) -> str:
    """The first file with such a policy or project template, or the empty string."""
    for path in filter(is_declarative_name, scan.paths):
        text = snapshot.open(path)
        words = text.has_which(_WORDS)
        is_sign = (word in words and all(map(text.matches, rest)) for word, *rest in _SIGNS)
        if any(is_sign) and not text.has("kind: CustomResourceDefinition"):
            return path
    return ""
