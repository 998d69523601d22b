"""How many pods a workload has, as its manifest and its autoscaler say."""

from placement_lint.model.document import Field
from placement_lint.model.policies import Autoscaler
from placement_lint.model.record import record
from placement_lint.model.workload import Workload


@record
class Scale:
    """`wanted` pods at first, and `least` when an autoscaler has shrunk it. None is unknown.

    KEDA may go on to zero, but then there is no pod to judge.
    """

    wanted: int | None
    wanted_at: Field | None
    least: int | None
    autoscaler: Autoscaler | None = None

    @property
    def least_at(self) -> Field | None:
        return self.autoscaler.least_at if self.autoscaler else self.wanted_at

    @property
    def most(self) -> int | None:
        """The maximum that an autoscaler states."""
        scaler = self.autoscaler
        return scaler.most if scaler and scaler.most_at else None


def scale_of(workload: Workload, scalers: list[Autoscaler], doubtful: bool) -> Scale:
    """A HorizontalPodAutoscaler leaves a workload at zero alone."""
    declared, at = workload.replicas, workload.replicas_at
    if doubtful or len(scalers) > 1:
        return Scale(declared, at, None)
    if not scalers or (declared == 0 and scalers[0].at.document.kind != "ScaledObject"):
        return Scale(declared, at, declared)
    (scaler,) = scalers
    least = None if scaler.least is None else max(scaler.least, 1)
    if declared is not None and scaler.least is not None and declared < scaler.least:
        return Scale(least, scaler.least_at, least, scaler)
    if declared is not None and scaler.most is not None and declared > scaler.most:
        return Scale(scaler.most, scaler.most_at, least, scaler)
    return Scale(declared, at, least, scaler)
