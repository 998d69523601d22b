"""The kubelet's settings that move the room on a node."""

from typing import NamedTuple, Self

from placement_lint.inventory.reading import count, said
from placement_lint.model.document import Field
from placement_lint.model.quantity import parse_milli

MIB = 2**20 * 1000


class Kubelet(NamedTuple):
    """CPU is in thousandths and memory in MiB. None stands for the platform's own figure."""

    max_pods: int | None = None
    pods_per_core: int | None = None
    pods_by_addresses: bool = False
    """With no `max_pods`, a node takes the pods that the VPC CNI has addresses for."""
    kube_cpu: float | None = None
    kube_memory: float | None = None
    system_cpu: float | None = None
    system_memory: float | None = None
    eviction_memory: float | None = None

    def configured(self, config: Field) -> Self:
        kube, system = config["kubeReserved"], config["systemReserved"]
        return self._replace(
            pods_per_core=count(config["podsPerCore"]) or self.pods_per_core,
            kube_cpu=_amount(kube["cpu"], 1, self.kube_cpu),
            kube_memory=_amount(kube["memory"], MIB, self.kube_memory),
            system_cpu=_amount(system["cpu"], 1, self.system_cpu),
            system_memory=_amount(system["memory"], MIB, self.system_memory),
            eviction_memory=_amount(
                config["evictionHard"]["memory.available"], MIB, self.eviction_memory
            ),
        )


def _amount(quantity: Field, unit: int, otherwise: float | None) -> float | None:
    """A percentage, an expression or a template counts as nothing, so that room errs high."""
    return (parse_milli(quantity.data) or 0) / unit if said(quantity) else otherwise
