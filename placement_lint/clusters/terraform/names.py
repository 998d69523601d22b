"""What Terraform's clusters are called, in reports and by the paths of their workloads."""

import re
from collections import Counter

from placement_lint.clusters.site import environments_in
from placement_lint.clusters.terraform.made import Made
from placement_lint.sources.tables import table

_ADDRESS_NOISE = re.compile(r"\b(module|\w+_cluster|this|main|primary)\b|\[0\]")


def name_all(made: list[Made]) -> None:
    """Each gets the shortest of its names that no other has."""
    per_environment = Counter((one.home.folder, one.home.environment) for one in made)
    choices = []
    for one, folders in zip(made, _own_folders(made), strict=True):
        home = one.home
        one.is_alone = per_environment[home.folder, home.environment] == 1
        block = "-".join(re.findall(r"[\w-]+", _ADDRESS_NOISE.sub("", home.cluster)))
        inner = "" if one.is_alone else one.called or block
        parts = list(filter(None, (*folders, home.environment, inner)))
        short = inner or home.environment or one.called or "".join(folders[-1:])
        full = "/".join(filter(None, (home.folder, home.environment, block)))
        choices.append([short, "/".join(parts[-2:]), "/".join(parts), full])
        one.aliases = {*parts, one.called} - {""}
        above = {folder for folder in folders[:-1] if not environments_in(folder)}
        one.outer = above - {one.called, home.environment}
    for one, names in zip(made, choices, strict=True):
        others = [other for other in choices if other is not names]
        unique = (n for i, n in enumerate(names) if n and all(n not in o[: i + 1] for o in others))
        one.name = next(unique, names[-1])
    _settle_aliases(made)


def _own_folders(made: list[Made]) -> list[list[str]]:
    """The parts of each root's path that tell it from the others; of a lone root, the last."""
    general = {*table("clusters/clusters")["terraform_folders"], ".", ".."}
    paths = [[step for step in one.home.folder.split("/") if step not in general] for one in made]
    if len({one.home.folder for one in made}) < 2:
        return [path[-1:] if len(made) == 1 else [] for path in paths]
    shared = set.intersection(*map(set, paths))
    return [[step for step in path if step not in shared] for path in paths]


def _settle_aliases(made: list[Made]) -> None:
    """A name that several go by is no sign of any, unless it is an environment's."""
    words = [environments_in(" ".join(one.aliases)) for one in made]
    uses = Counter(
        alias for one, own in zip(made, words, strict=True) for alias in one.aliases | own
    )
    for one, own in zip(made, words, strict=True):
        whole = (environments_in(alias) for alias in one.aliases if alias in environments_in(alias))
        spelled = {word for word in own if uses[word] == 1}.union(*whole)
        one.aliases |= spelled | {one.name}
        unique = {alias for alias in one.aliases if uses[alias] < 2}
        one.shared = one.aliases - unique
        one.telling = (unique | spelled | {one.name, one.home.environment}) - {""}
