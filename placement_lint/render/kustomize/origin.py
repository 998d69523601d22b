"""Finds the base, patch or setting behind a field of a built object.

Kustomize can name the file that an object started in, at a cost, and never the patch that set a
field. So we lay the patches over each likely source, and hold that against what Kustomize printed.
"""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Node
from placement_lint.render.kustomize.history import Account, Histories, labels_of
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.merging import Layered
from placement_lint.render.tracing import Found, LayeredOrigin, Site, agrees, locate


class KustomizeOrigin(LayeredOrigin):
    def __init__(self, site: Site, histories: Histories) -> None:
        super().__init__(site)
        self._histories = histories
        self._accounts: dict[Node, Account | None] = {}

    def patches_of(self, document: Document) -> set[Patch]:
        account = self.account(document)
        return account.patches if account else set()

    def inputs(self, document: Document) -> set[str]:
        account = self.account(document)
        if account is None:
            return super().inputs(document)
        paths = {k.path for k in account.history} | {p.path for p in account.patches if p.path}
        return super().inputs(document) | paths

    def find(self, field: Field) -> Found:
        document = field.document
        # Every deployer asks where it was written, and no patch has a say in that.
        if field.route == ("kind",) and (
            start := self._histories.only_start(document.kind, document.name)
        ):
            return Found(Layered(start.at["kind"]))
        account = self.account(document)
        if account is None:
            return Found(Layered(self._histories.root.top), False)
        value = account.subject.value
        found = locate(value, field)
        # A generated string is a whole file, or a literal that starts with its key.
        is_data = field.route[:-1] == ("data",) and value.at(field.route)
        if found.sure or is_data or field.route == ("metadata", "name"):
            return Found(found.value, account.sure)
        setting = next(_settings_for(field, account.history), None)
        return found if setting is None else Found(Layered(setting), account.sure)

    def account(self, document: Document) -> Account | None:
        if document.root not in self._accounts:
            self._accounts[document.root] = self._best_account(document)
        return self._accounts[document.root]

    def _best_account(self, document: Document) -> Account | None:
        """Objects can share a name, and a file can be included twice under different prefixes."""
        name, namespace = document.name, document.top["metadata"]["namespace"].raw or "default"
        starts = self._histories.starts(document.kind)

        def fit(account: Account) -> tuple[bool, bool, bool, bool]:
            subject = account.subject
            last = subject.names[-1]
            is_named = last == name or (subject.is_generated and last == name.rpartition("-")[0])
            is_in_group = subject.source.group == document.group
            return bool(subject.value), is_named, subject.namespaces[-1] == namespace, is_in_group

        best = None
        # A patch can rename an object beyond recognition, so the others are tried too.
        for are_alike in (True, False):
            accounts = [
                account
                for start in starts
                if (start.name in name) == are_alike
                for account in self._histories.accounts(start)
            ]
            best = max([best, *accounts] if best else accounts, key=fit, default=None)
            if best and fit(best)[1]:
                return best
        return best and replace(best, sure=len({start.at.node for start in starts}) == 1)


def _settings_for(field: Field, history: list[Kustomization]) -> Iterator[Field]:
    """The kustomizations' own settings that would give the field its value, strongest first."""
    holder = field.parent.name if field.parent is not None else ""
    for kustomization in reversed(history):
        candidates = []
        if field.route == ("metadata", "namespace"):
            candidates = [kustomization["namespace"]]
        elif field.route == ("spec", "replicas"):
            entries = kustomization["replicas"].items()
            candidates = [e["count"] for e in entries if e["name"].raw in field.document.name]
        elif holder in ("labels", "matchLabels"):
            candidates = [labels[str(field.name)] for labels in labels_of(kustomization)]
        yield from (at for at in candidates if at and agrees(field, Layered(at)))
