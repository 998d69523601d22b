"""A cluster that Terraform makes, and how strongly a document belongs to it."""

from dataclasses import dataclass, field

from placement_lint.clusters.site import (
    BY_FOLDER,
    BY_NAME,
    BY_PATH,
    BY_PROVIDER,
    BY_ROOT,
    WEAK,
    is_for_another_environment,
    name_pattern,
)
from placement_lint.model.document import Document
from placement_lint.model.origins import (
    TerraformTarget,
    deploying_files,
    destination,
    rendering_of,
    terraform_target,
)
from placement_lint.model.pool import Pool


@dataclass(eq=False)
class Made:
    """`targets` lead to it from its own root, and then from those that add pools to it."""

    targets: list[TerraformTarget]
    called: str
    """Its name in the cloud, if that is known."""
    pools: list[Pool] = field(default_factory=list)
    name: str = ""
    aliases: set[str] = field(default_factory=set)
    telling: set[str] = field(default_factory=set)
    """The aliases that are enough to join it. The rest only decide between several."""
    shared: set[str] = field(default_factory=set)
    """The aliases that another cluster has too."""
    outer: set[str] = field(default_factory=set)
    """The aliases that are only folders above its root's, such as `modules` or a team's."""
    is_alone: bool = True
    """Whether its environment makes no other."""

    @property
    def home(self) -> TerraformTarget:
        return self.targets[0]

    def shares_root(self, target: TerraformTarget) -> bool:
        return any(own.folder == target.folder for own in self.targets)

    def claim_deployed(self, target: TerraformTarget) -> int:
        """By the provider and the environment of something that Terraform deploys."""
        sought = target.cluster
        is_named = bool(sought) and sought == self.called
        if not self.shares_root(target):
            is_same = bool(target.environment) and target.environment in self.aliases
            is_apart = bool(target.environment and self.home.environment) and not is_same
            return 0 if is_apart or not (is_named or is_same) else BY_NAME + (is_named and is_same)
        for own in self.targets:
            if (own.folder, own.environment) == (target.folder, target.environment):
                if is_named or (sought and f"{own.cluster}.".startswith(f"{sought}.")):
                    return BY_PROVIDER
                is_other = "_cluster." in sought or bool(
                    sought and self.called and "." not in sought
                )
                return BY_ROOT if self.is_alone and not is_other else 0
        return 0

    def claim(self, document: Document) -> int:
        """Failing a provider or a destination, each name in the path counts, as does the root."""
        target = terraform_target(document)
        if target and ((strength := self.claim_deployed(target)) or self.shares_root(target)):
            return strength
        environment = rendering_of(document).rpartition(" in ")[2]  # As helmfile has them.
        if not self.telling.isdisjoint((destination(document), environment)):
            return BY_NAME
        files = deploying_files(document)
        names = self._names_in(files)
        is_inside = self.is_alone and files[0].startswith(f"{self.home.folder}/")
        # A root module deploys to one cluster, so a name that several have cannot say which.
        telling = names & self.telling - (self.shared if target else set())
        if not (is_inside or telling):
            return 0
        is_outermost = any(name_pattern(name).search(files[0]) for name in telling)
        signs = len(telling) + is_outermost + (len(names) > 1) + is_inside
        return min(BY_PATH + signs - 1, BY_FOLDER)

    def _names_in(self, files: tuple[str, ...]) -> set[str]:
        return {alias for alias in self.aliases if any(map(name_pattern(alias).search, files))}

    def is_guess(self, document: Document) -> bool:
        """Whether all that joins them is the name of a folder above the root."""
        files = deploying_files(document)
        if not self.outer or files[0].startswith(f"{self.home.folder}/"):
            return False
        telling = self._names_in(files) & self.telling
        return bool(telling) and telling <= self.outer and self.claim(document) <= BY_FOLDER

    def claim_as_the_only_one(self, document: Document) -> int:
        """It takes all that is not plainly for another cluster or environment."""
        target = terraform_target(document)
        if (strength := self.claim(document)) or (target and self.shares_root(target)):
            return strength
        if target and "_cluster." in target.cluster:  # Its own root makes its cluster.
            return 0
        return 0 if is_for_another_environment(document, self.aliases) else WEAK
