"""The release number: not derived from tags, since pre-commit installs from shallow clones."""

Version = tuple[int, int]
"""Of Kubernetes: the major and the minor number."""

VERSION = "0.1.0"
KUBERNETES = (1, 34)
"""The Kubernetes version that is assumed unless another is given."""
