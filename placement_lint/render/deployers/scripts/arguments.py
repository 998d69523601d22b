"""The arguments of one `helm` command."""

from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.render.deployers.assembling import with_value

_SHORT = {"-f": "--values", "-n": "--namespace"}
_WITH_A_VALUE = """ca-file cert-file description history-max key-file keyring kube-context
kubeconfig labels namespace output password repo set set-literal set-string timeout username values
version"""
_SWITCHES = """atomic cleanup-on-fail create-namespace debug dependency-update devel
disable-openapi-validation force force-conflicts force-replace force-update hide-notes i
insecure-skip-tls-verify install no-hooks pass-credentials render-subchart-notes reset-values
rollback-on-failure server-side skip-crds skip-schema-validation take-ownership verify wait
wait-for-jobs"""


class Arguments(NamedTuple):
    """`positional` starts with the verb."""

    positional: list[Field]
    flags: list[tuple[str, Field]]

    def all(self, flag: str) -> list[Field]:
        return [value for name, value in self.flags if name == flag]

    def text(self, flag: str) -> str:
        """That of the last such flag; empty if there is none, or if it is not known."""
        return next((value.text or "" for value in reversed(self.all(flag))), "")


def arguments_of(words: list[Field]) -> Arguments | None:
    """None for another program, and for a flag whose effect we do not know."""
    if words[0].raw.lstrip("@").rpartition("/")[2] not in ("helm", "helm3"):
        return None
    found, rest = Arguments([], []), iter(words[1:])
    for word in rest:
        flag, has_value, attached = word.raw.partition("=")
        name = _SHORT.get(flag, flag).lstrip("-")
        if not flag.startswith("-"):
            found.positional.append(word)
        elif name in _SWITCHES.split():
            found.flags.append((name, word))
        elif name not in _WITH_A_VALUE.split():
            return None
        elif (value := with_value(word, attached) if has_value else next(rest, None)) is not None:
            found.flags.append((name, value))
    if found.positional and found.positional[0].raw == "secrets":  # The plugin wraps helm.
        del found.positional[0]
    return found
