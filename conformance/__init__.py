"""Holds placement-lint's verdicts against a real control plane. See docs/conformance.md."""
