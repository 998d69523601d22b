"""The release number: not derived from tags, since pre-commit installs from shallow clones."""

import re

Version = tuple[int, int]
"""Of Kubernetes: the major and the minor number."""

VERSION = "0.2.0"
KUBERNETES = (1, 34)
"""The Kubernetes version that is assumed unless another is given."""


def parse_version(text: str) -> Version | None:
    """Of `1.33`, or of a form that clusters print, such as `v1.33.2-eks-1`."""
    match = re.fullmatch(r"v?1\.([0-9]{1,3})(\.[0-9]+([-+].*)?)?", text)
    return (1, int(match[1])) if match else None
