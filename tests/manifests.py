"""Small manifests for tests, as YAML text with one entry a line."""

from placement_lint.sources import emit


def yaml(data):
    return "\n".join(emit.block(data)) + "\n"


def documents(*texts):
    return "---\n".join(texts)


def taint(text):
    subject, _, effect = text.rpartition(":")
    key, _, value = subject.partition("=")
    return {"key": key, **({"value": value} if value else {}), "effect": effect}


def deployment(name="web", namespace="shop", kind="Deployment", replicas=1, **spec):
    """The first of `spec` stands on line 16."""
    labels = {"app": name}
    containers = [{"name": "main", "image": "app:1"}]
    return yaml(
        {
            "apiVersion": "apps/v1",
            "kind": kind,
            "metadata": {"name": name, "namespace": namespace},
            "spec": {
                "replicas": replicas,
                "selector": {"matchLabels": labels},
                "template": {
                    "metadata": {"labels": labels},
                    "spec": {**spec, "containers": spec.get("containers", containers)},
                },
            },
        }
    )


def node(name, *taints, **labels):
    return yaml(
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, **labels}},
            "spec": {"taints": [taint(text) for text in taints]},
            "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110"}},
        }
    )


def node_pool(name, *taints, **labels):
    """It has the label `pool`, and with no others its first taint stands on line 12."""
    spec = {"taints": [taint(text) for text in taints], "nodeClassRef": {"kind": "EC2NodeClass"}}
    return yaml(
        {
            "apiVersion": "karpenter.sh/v1",
            "kind": "NodePool",
            "metadata": {"name": name},
            "spec": {"template": {"metadata": {"labels": {"pool": name, **labels}}, "spec": spec}},
        }
    )


BLANKET = deployment(tolerations=[{"operator": "Exists"}])
"""Draws `empty-key-exists` on line 17."""
ON_GPU = deployment(nodeSelector={"pool": "gpu"})
"""Selects, on line 17, the pool that `TAINTED_GPU` closes."""
TAINTED_GPU = node_pool("gpu", "dedicated=ml:NoSchedule")
TALOS = """
    clusterName: home
    endpoint: https://10.0.0.1:6443
    allowSchedulingOnControlPlanes: true
    nodes:
      - {hostname: one, ipAddress: 10.0.0.1, controlPlane: true, installDisk: a}
      - {hostname: two, ipAddress: 10.0.0.2, controlPlane: false, installDisk: a}
    """
"""Lists two nodes."""


def spread(name):
    selector = {"matchLabels": {"app": name}}
    rule = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}
    return {"topologySpreadConstraints": [rule | {"labelSelector": selector}]}


def requesting(**requests):
    """The `containers` of a pod."""
    return [{"name": "main", "image": "app:1", "resources": {"requests": requests}}]


def policy(kind, name="web", namespace="shop", **spec):
    """A budget, a quota, a LimitRange or an autoscaler. Its `spec` starts on line 6."""
    version = {
        "PodDisruptionBudget": "policy/v1",
        "HorizontalPodAutoscaler": "autoscaling/v2",
        "ScaledObject": "keda.sh/v1alpha1",
    }.get(kind, "v1")
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    return yaml({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec})


def budget(name="web", namespace="shop", app=None, **spec):
    selector = {"matchLabels": {"app": app or name}}
    return policy(
        "PodDisruptionBudget",
        name,
        namespace,
        **{**spec, "selector": spec.get("selector", selector)},
    )


def node_group(name, most, instance_type="m5.large", zones=("a", "b"), **more):
    """It has the label `pool`. Its instance type is on line 8, and its maximum on line 9."""
    group = {"name": name, "instanceType": instance_type, "maxSize": most, "minSize": 1}
    group |= {"labels": {"pool": name}, "availabilityZones": [f"eu-west-1{z}" for z in zones]}
    metadata = {"name": "shop", "region": "eu-west-1"}
    config = {"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", "metadata": metadata}
    return yaml(config | {"managedNodeGroups": [group | more]})
