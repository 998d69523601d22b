"""The providers whose pools differ only in the names of their fields."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import block, said
from placement_lint.inventory.terraform.declared import Declared
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, ZONE, Pool
from placement_lint.model.record import record


@record
class Provider:
    """Fields are dotted routes through nested blocks, and empty where the provider has none."""

    cluster: str
    pool: str
    reference: str
    own_labels: tuple[str, ...]
    """The prefixes of the labels that the platform sets."""
    name_label: str
    machine: str
    fixed: tuple[str, ...]
    """The number of nodes, where they are not `autoscaled`."""
    autoscaled: str
    least: str
    most: str
    name: str = "name"
    labels: str = "labels"
    taints: str = "taint"
    startup_taints: str = ""
    inside: str = ""
    """The blocks of the cluster's resource that declare pools."""
    tags: str = ""
    """Scaleway's, which become labels and taints."""

    def pool_of(self, resource: Declared) -> Iterator[Pool]:
        yield self._pool(resource, resource.values)

    def pools_inside(self, resource: Declared) -> Iterator[Pool]:
        for pool in resource.values[self.inside].items():
            if not pool.unknown:
                yield self._pool(resource, pool)

    def _pool(self, resource: Declared, pool: Field) -> Pool:
        name = _at(pool, self.name)
        draft = resource.draft("node pool", name, part=pool.dotted)
        draft.open_labels += self.own_labels
        if self.name_label:
            draft.label(self.name_label, name or draft.at, name.text)
        draft.label_from(INSTANCE_TYPE, _at(pool, self.machine))
        draft.may_have(ZONE, draft.at)
        draft.add_labels(_at(pool, self.labels))
        draft.add_taints(taints.from_objects(_at(pool, self.taints)))
        draft.startup_taints = tuple(filter(None, taints.from_objects(pool[self.startup_taints])))
        _add_tags(draft, pool[self.tags], self.own_labels[0])
        autoscaled = _at(pool, self.autoscaled)
        if said(autoscaled) and autoscaled.boolean is not False:
            draft.resize(_at(pool, self.least), _at(pool, self.most))
        else:
            fixed = next((pool[name] for name in self.fixed if pool[name]), pool[self.fixed[0]])
            draft.resize(fixed, fixed)
        return draft.declared()


def _at(field: Field, route: str) -> Field:
    for name in route.split("."):
        field = block(field)[name]
    return field


def _add_tags(draft: Draft, tags: Field, prefix: str) -> None:
    """Each key gets the platform's prefix, unless it is marked `noprefix=`."""
    if tags.unknown:
        draft.leave_open()
    for tag in tags.items():
        is_taint, text = tag.raw.startswith("taint="), tag.raw.removeprefix("taint=")
        text = text.removeprefix("noprefix=") if text.startswith("noprefix=") else prefix + text
        if tag.unknown:
            draft.leave_open()
        elif is_taint:
            draft.add_taints([taints.from_text(tag, text)])
        elif "=" in text:
            key, _, value = text.partition("=")
            draft.label(key, tag, value)


PROVIDERS = (
    Provider(
        cluster="digitalocean_kubernetes_cluster",
        pool="digitalocean_kubernetes_node_pool",
        reference="cluster_id",
        own_labels=("doks.digitalocean.com/", "region"),
        name_label="doks.digitalocean.com/node-pool",
        machine="size",
        fixed=("node_count",),
        autoscaled="auto_scale",
        least="min_nodes",
        most="max_nodes",
        inside="node_pool",
    ),
    Provider(
        cluster="linode_lke_cluster",
        pool="linode_lke_node_pool",
        reference="cluster_id",
        own_labels=("lke.linode.com/", "topology.linode.com/", "node.k8s.linode.com/"),
        name_label="",
        machine="type",
        fixed=("node_count", "count"),
        autoscaled="autoscaler.max",
        least="autoscaler.min",
        most="autoscaler.max",
        name="label",
        inside="pool",
    ),
    Provider(
        cluster="ovh_cloud_project_kube",
        pool="ovh_cloud_project_kube_nodepool",
        reference="kube_id",
        own_labels=("node.k8s.ovh/", "check.k8s.ovh.net/"),
        name_label="nodepool",
        machine="flavor_name",
        fixed=("desired_nodes",),
        autoscaled="autoscale",
        least="min_nodes",
        most="max_nodes",
        labels="template.metadata.labels",
        taints="template.spec.taints",
    ),
    Provider(
        cluster="scaleway_k8s_cluster",
        pool="scaleway_k8s_pool",
        reference="cluster_id",
        own_labels=("k8s.scaleway.com/", "k8s.scw.cloud/"),
        name_label="k8s.scaleway.com/pool-name",
        machine="",
        fixed=("size",),
        autoscaled="autoscaling",
        least="min_size",
        most="max_size",
        taints="taints",
        startup_taints="startup_taints",
        tags="tags",
    ),
    Provider(
        cluster="kube_hetzner_cluster",
        pool="kube_hetzner_nodepool",
        reference="cluster",
        own_labels=("k3s_upgrade", "hcloud/", "csi.hetzner.cloud/", "instance.hetzner.cloud/"),
        name_label="",
        machine="server_type",
        fixed=("nodes",),
        autoscaled="max_nodes",
        least="min_nodes",
        most="max_nodes",
        taints="taints",
    ),
)
