"""The command line's grammar and its help."""

import argparse
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import FAIL_LEVELS, RENDER_MODES, SEVERITIES
from placement_lint.model.version import KUBERNETES, VERSION
from placement_lint.report.formats import CHECK_FORMATS, EXPLAIN_FORMATS, RULES_FORMATS

_EXAMPLES = {
    "": """
  placement-lint check .
  placement-lint explain apps/web --nodes nodes.yaml
  placement-lint rules no-eligible-node""",
    "check": """
  placement-lint check .
  placement-lint check . --min-severity note --report html=audit.html
  placement-lint check . --since origin/main
  placement-lint check apps/web/deployment.yaml --context . --fix

exit status: 0 passed, 1 a finding at or above --fail-on or a gap under --fail-on-gaps,
2 could not do the job""",
    "explain": """
  placement-lint explain . --workload shop/web
  placement-lint explain . --without topology.kubernetes.io/zone=eu-west-1a
  placement-lint explain . --pool gpu
  kubectl get nodes,pods,pvc,pv,ns -A -o yaml | placement-lint explain - --pending""",
    "nodes": """
  placement-lint nodes .
  kubectl get nodes -o yaml | placement-lint nodes - --format yaml --output pools.yaml
  kubectl get nodes -o yaml | placement-lint nodes - --check pools.yaml""",
    "download": """
  placement-lint download .
  placement-lint download . --dry-run
  placement-lint download . --since origin/main --allow-host ghcr.io
  placement-lint download . --mirror https://charts.jetstack.io=https://proxy.example.com/jetstack

exit status: 0 the cache has them all, 2 one failed""",
    "rules": """
  placement-lint rules
  placement-lint rules empty-key-exists""",
    "completion": """
  placement-lint completion bash > ~/.local/share/bash-completion/completions/placement-lint
  placement-lint completion zsh > "${fpath[1]}/_placement-lint"
  placement-lint completion fish > ~/.config/fish/completions/placement-lint.fish""",
}
_CACHE_HELP = "default: $PLACEMENT_LINT_CACHE, or your cache folder"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PlacementLintError(f"{message} (see `{self.prog} --help`)")


def grammar() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The program's parser, and each command's."""
    about = "Finds Kubernetes placement mistakes in a GitOps repository, with no cluster."
    parser = _Parser(prog="placement-lint", description=about, **_style(""))
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, declare in (
        ("check", "lint files and trees", _check),
        ("explain", "show each workload against each node, with every reason", _explain),
        ("nodes", "show the nodes and pools found, or keep them in a pool file", _nodes),
        ("download", "put the remote charts, bases and files into the cache", _download),
        ("rules", "list the rules, or print one rule's page", _rules),
        ("completion", "print a script that completes these commands in a shell", _completion),
    ):
        declare(commands.add_parser(name, help=summary, description=summary, **_style(name)))
    return parser, commands.choices


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser, commands = grammar()
    # pre-commit puts file names after the flags, and people put them before.
    words = sys.argv[1:] if arguments is None else arguments
    parsed, rest = parser.parse_known_args([*map(_unlike_a_flag, words)])
    flags = [word for word in rest if word.startswith("-") and word not in ("-", "--")]
    if rest and (flags or "paths" not in parsed):
        commands[parsed.command].error(f"unrecognized argument: {(flags or rest)[0]}")
    if rest:
        parsed.paths += [word for word in rest if word != "--"]
    return parsed


def _unlike_a_flag(word: str) -> str:
    """pre-commit names a file such as `-old.yaml` as it is, with no `--` before it."""
    is_file = word.startswith("-") and ("." in word or "/" in word) and os.path.isfile(word)
    return f"./{word}" if is_file else word


def _style(command: str) -> dict[str, Any]:
    return {
        "epilog": f"examples:{_EXAMPLES[command]}",
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }


def _output(parser: argparse.ArgumentParser, formats: tuple[str, ...]) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=formats, default="text", help="default: text")
    group.add_argument("--output", metavar="FILE", help="write the report here, not to stdout")
    return group


def _input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders; . by default, - for stdin"
    )
    add = parser.add_argument_group("input").add_argument
    add(
        "--nodes",
        action="append",
        default=[],
        metavar="PATH",
        help="take the nodes from here, not from the tree; repeatable",
    )
    _terraform(add)
    add("--complete-inventory", action="store_true", help="the known nodes are all there are")
    add("--context", metavar="DIR", help="also read DIR, but report only what touches the PATHs")
    add("--tracked-only", action="store_true", help="leave out files that git does not track")
    add("--config", metavar="FILE", help="default: the nearest .placement-lint.yaml")
    add("--cluster", metavar="NAME", help="only this cluster")
    add(
        "--kubernetes-version",
        metavar="X.Y",
        help="default: the config's, or {}.{}".format(*KUBERNETES),
    )
    add(
        "--render",
        choices=RENDER_MODES,
        default="auto",
        help="auto uses kustomize and helm where they are on PATH",
    )
    add("--cache-dir", metavar="DIR", help=_CACHE_HELP)
    add("--no-cache", action="store_true", help="use and store no results; downloads still count")


def _terraform(add: Callable[..., object]) -> None:
    add(
        "--var-file",
        action="append",
        default=[],
        metavar="FILE",
        help="read Terraform with these variables; repeatable, the last wins",
    )
    add("--workspace", metavar="NAME", help="read Terraform in this workspace")


def _check(parser: argparse.ArgumentParser) -> None:
    _input(parser)
    add = _output(parser, CHECK_FORMATS).add_argument
    add(
        "--report",
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="one more format from the same run; repeatable",
    )
    add("-q", "--quiet", action="store_true", help="print the findings, and no summary or progress")
    add = parser.add_argument_group("what is reported").add_argument
    add(
        "--min-severity",
        choices=SEVERITIES,
        default="warning",
        help="lowest severity shown; default: warning",
    )
    add(
        "--fail-on",
        choices=FAIL_LEVELS,
        default="warning",
        help="lowest severity that fails; default: warning",
    )
    add("--fail-on-gaps", action="store_true", help="also fail on what could not be judged")
    add(
        "--select",
        action="append",
        default=[],
        metavar="IDS",
        help="only these rules, with their notes; separate ids with commas",
    )
    add("--ignore", action="append", default=[], metavar="IDS", help="all but these rules")
    add("--baseline", metavar="FILE", help="leave out the findings that FILE accepts")
    add("--write-baseline", metavar="FILE", help="accept today's findings, and exit 0")
    add(
        "--since",
        metavar="REF",
        help="only what the working tree introduces since its merge base with REF",
    )
    add(
        "--nodes-before",
        action="append",
        default=[],
        metavar="PATH",
        help="the earlier nodes, where git does not hold them",
    )
    add = parser.add_argument_group("fixes").add_argument
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="also those that may move a pod, or guess")
    add("--diff", action="store_true", help="print the fixes as a patch, and change nothing")


def _explain(parser: argparse.ArgumentParser) -> None:
    _input(parser)
    _output(parser, EXPLAIN_FORMATS)
    parser.add_argument("--workload", metavar="NAME", help="NAME, NAMESPACE/NAME or KIND/NAME")
    parser.add_argument("--pending", action="store_true", help="only pods that have no node")
    add = parser.add_argument_group("what if").add_argument
    add(
        "--without",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="as if the nodes with this label, or of this pool, were gone; repeatable",
    )
    add("--pool", metavar="NAME", help="what can land on this pool, and how full it would be")


def _nodes(parser: argparse.ArgumentParser) -> None:
    _input(parser)
    _output(parser, ("text", "json", "yaml"))
    add = parser.add_mutually_exclusive_group().add_argument
    add("--update", metavar="FILE", help="merge the pools into a pool file, keeping absent ones")
    add("--check", metavar="FILE", help="exit 1 if the pools have drifted from a pool file")


def _download(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders; . by default, - for stdin")
    add("--since", metavar="REF", help="also what the merge base with REF names")
    add("--dry-run", action="store_true", help="list them and their hosts, with no network")
    add(
        "--mirror",
        action="append",
        default=[],
        metavar="FROM=TO",
        help="get URLs that start with FROM from TO; repeatable",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="HOST",
        help="ask no other host for anything; repeatable",
    )
    add("--prune", action="store_true", help="then remove every download that is not named here")
    _terraform(add)
    add("--cache-dir", metavar="DIR", help=_CACHE_HELP)
    add("--config", metavar="FILE", help="default: the nearest .placement-lint.yaml")
    add("--tracked-only", action="store_true", help="leave out files that git does not track")


def _rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID")
    _output(parser, RULES_FORMATS)


def _completion(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
