"""Provisional: the types that a subject leads to."""

# isort: skip_file
from placement_lint.model.policies import Budget, ChartRollout, OperatorBudget, Quota
from placement_lint.model.cluster import StorageClass
from placement_lint.model.pod import HostPort, Mount, NodeTerm, Pod, PodTerm, Spread
from placement_lint.model.pod import Request, Requirement, Selector, Toleration
from placement_lint.model.pool import Pool, Taint
from placement_lint.model.settings import Deprecation, Reservation
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Claim, Workload
from placement_lint.scheduling.cluster_state import Group
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.replicas import Shortfall
from placement_lint.scheduling.validation.layout import Misplaced
from placement_lint.scheduling.creation import Charge
from placement_lint.scheduling.eviction import Drain
from placement_lint.scheduling.room import Overcommitment
from placement_lint.scheduling.label_uses import LabelUse
