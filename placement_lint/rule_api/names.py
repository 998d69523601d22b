"""Provisional: the labels, taints, fields and versions that Kubernetes fixes."""

from placement_lint.model.pod import NO_EXECUTE, NO_SCHEDULE, PREFER_NO_SCHEDULE
from placement_lint.model.pool import (
    ARCH,
    COMPUTE_TYPE,
    CONTROL_PLANE,
    EVERY_NODES_LABELS,
    HOSTNAME,
    INSTANCE_TYPE,
    KARPENTER,
    MASTER,
    OS,
    ZONE,
)
from placement_lint.model.workload import REVISION
from placement_lint.scheduling.admission import DEFAULT_SECONDS
from placement_lint.scheduling.tolerance import NOT_READY, UNREACHABLE, UNSCHEDULABLE
from placement_lint.scheduling.validation.layout import PLACEMENT_FIELDS
from placement_lint.scheduling.validation.node_terms import PREFERRED, REQUIRED
from placement_lint.scheduling.versions import MASTER_LABEL_DROPPED, MASTER_TAINT_DROPPED
