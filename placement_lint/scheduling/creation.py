"""How many of a workload's pods the API server lets its controller make."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from placement_lint.model.document import Document
from placement_lint.model.pod import Request
from placement_lint.model.policies import LimitRange, Quota, title_of
from placement_lint.model.prose import counted
from placement_lint.model.quantity import format_milli
from placement_lint.model.record import record
from placement_lint.model.workload import Workload
from placement_lint.scheduling import limit_ranges, quotas
from placement_lint.scheduling.companions import grouped
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.limit_ranges import PodRefusal


@record
class QuotaCap:
    """One entry of a quota admits `most` pods that are charged `each`."""

    hard: Request
    quota: Quota
    each: int
    most: int

    def __str__(self) -> str:
        allows = f"{title_of(self.quota)} allows"
        if self.hard.resource in quotas.POD_COUNTS:
            return f"{allows} {counted(self.most, 'pod')}"
        each, hard = format_milli(self.each), format_milli(self.hard.milli)
        return f"each pod counts {each} towards {self.hard.resource}, of which {allows} {hard}"


@record
class Charge:
    """What the long-running workloads of a namespace together count towards an entry of a quota."""

    hard: Request
    quota: Quota
    shares: tuple[tuple[Workload, int], ...]
    """The largest first."""

    @property
    def total(self) -> int:
        return sum(share for _, share in self.shares)


class Creation:
    def __init__(self, index: ClusterIndex) -> None:
        self._index = index
        self._usage = cache(lambda workload: quotas.usage(index.pods[workload]))
        self._refusals: dict[Workload, PodRefusal | None] = {}

    def quotas(self, workload: Workload) -> list[Quota]:
        """Those that count its pods."""
        chosen, _ = self._index.companions.in_namespace(Quota, workload)
        return [quota for quota in chosen if quotas.counts(quota, self._index.pods[workload])]

    def refusal(self, workload: Workload) -> PodRefusal | None:
        """Why not even its first pod is made."""
        if workload.live or not self._index.cluster.objects.policies.by_namespace:
            return None
        if workload not in self._refusals:
            self._refusals[workload] = next(self._every_refusal(workload), None)
        return self._refusals[workload]

    def _every_refusal(self, workload: Workload) -> Iterator[PodRefusal]:
        pod = self._index.pods[workload]
        ranges, doubtful = self._index.companions.in_namespace(LimitRange, workload)
        # What is not known of the defaults may be just what the pod lacks.
        if not (doubtful or "resources" in pod.unknown or limit_ranges.are_unclear(ranges)):
            yield from limit_ranges.refusals(pod, ranges)
            for quota in self.quotas(workload):
                yield from quotas.unspecified(quota, pod)
        if (cap := self.cap(workload)) and not cap.most:
            at = quotas.charged_for(cap.hard, pod) or workload.document.top.at("metadata.name")
            yield PodRefusal(at, cap.hard.at, str(cap), "Raise the quota, or ask for less.")

    def cap(self, workload: Workload) -> QuotaCap | None:
        """The tightest, as if the workload were alone in its namespace."""
        applying = [] if workload.live else self.quotas(workload)
        if not applying:
            return None
        used = self._usage(workload)
        caps = (
            QuotaCap(hard, quota, each, hard.milli // each)
            for quota in applying
            for hard in quota.hard
            if (each := used[hard.resource])
        )
        return min(caps, key=lambda cap: cap.most, default=None)

    def most_made(self, workload: Workload, wanted: int) -> int:
        if self.refusal(workload):
            return 0
        cap = self.cap(workload)
        return min(wanted, cap.most) if cap else wanted

    @cached_property
    def _charges(self) -> dict[Workload, list[Charge]]:
        users: dict[Document, list[Workload]] = {}
        every = self._index.companions.every(Quota)
        for workload in self._index.pods if every else ():
            if workload.long_running and not workload.live and not self.refusal(workload):
                for quota in self.quotas(workload):
                    users.setdefault(quota.at.document, []).append(workload)
        found: dict[Workload, list[Charge]] = {}
        for quota in every:
            used = {w: self._usage(w) for w in users.get(quota.at.document, ())}
            for hard in quota.hard:
                charge = Charge(hard, quota, self._shares(hard.resource, used))
                for workload, _ in charge.shares:
                    found.setdefault(workload, []).append(charge)
        return found

    def _shares(
        self, resource: str, used: dict[Workload, Counter[str]]
    ) -> tuple[tuple[Workload, int], ...]:
        """At the fewest replicas, and of each workload's variants the smallest."""
        amounts = {w: used[w][resource] * self._index.fewest_pods(w) for w in used}
        variants = grouped(used, lambda workload: workload.key).values()
        chosen = (min(alike, key=amounts.__getitem__) for alike in variants)
        ranked = sorted(filter(amounts.get, chosen), key=lambda w: (-amounts[w], w.key))
        return tuple((workload, amounts[workload]) for workload in ranked)

    def charges(self, workload: Workload) -> list[Charge]:
        """Those in which the workload has a share."""
        return self._charges.get(workload, [])

    def barring_surge(self, workload: Workload) -> Charge | None:
        """The entry of a quota that the replicas stay within, and one more pod would pass."""
        charges = self.charges(workload)
        if not charges or any(charge.total > charge.hard.milli for charge in charges):
            return None
        used = self._usage(workload)
        return next((c for c in charges if c.total + used[c.hard.resource] > c.hard.milli), None)
