"""The release number: not derived from tags, since pre-commit installs from shallow clones."""

VERSION = "0.1.0"
