"""A fragment's requests and replicas count, in the spelling of whatever makes its pods."""

import textwrap

import pytest

POOLS = """
kind: PlacementLintPools
version: 1
complete: true
pools:
  - {name: general, size: 2, labels: {pool: general}, capacity: {cpu: 4, memory: 15Gi}}
  - {name: ci, labels: {pool: ci}, taints: ["ci=true:NoSchedule"], capacity: {cpu: 8, memory: 15Gi}}
  - name: users
    labels: {pool: users}
    taints: ["hub.jupyter.org_dedicated=user:NoSchedule"]
    capacity: {cpu: 4, memory: 15Gi}
"""
RUNNER = """
runners:
  config: |
    [[runners]]
      [runners.kubernetes]
        namespace = "{{.Release.Namespace}}"
        cpu_request = "SIZE"  # here
        helper_cpu_request = "500m"
        [runners.kubernetes.node_selector]
          pool = "ci"
        [runners.kubernetes.node_tolerations]
          "ci=true" = "NoSchedule"
"""
JENKINS = """
jenkins:
  clouds:
    - kubernetes:
        templates:
          - nodeSelector: pool=ci
            containers:
              - {name: jnlp, resourceRequestMemory: 2Gi}
              - {name: maven, resourceRequestMemory: SIZE}  # here
            yaml: |
              spec:
                tolerations: [{key: ci, operator: Exists}]
"""
SPARK = """
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: etl}
spec:
  nodeSelector: {pool: general}
  executor:
    memory: SIZE  # here
"""
PROFILE = """
singleuser:
  profileList:
    - kubespawner_override: {node_selector: {pool: users}}
      profile_options:
        size:
          choices:
            large:
              kubespawner_override: {mem_guarantee: SIZE}  # here
"""
DASK = """
gateway:
  backend:
    worker:
      memory: {request: SIZE}  # here
      extraPodConfig: {nodeSelector: {pool: general}}
"""
RAY = """
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train}
spec:
  workerGroupSpecs:
    - template:
        spec:
          containers: [{name: ray, resources: {limits: {cpu: SIZE}}}]  # here
"""
SELECTOR = "nodeSelector: {pool: general}\n"
ONE_A_NODE = """
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  values:
    replicaCount: SIZE
    nodeSelector: {pool: general}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}  # here
"""
SIZES = {
    "values": (SELECTOR + "resources: {requests: {memory: SIZE}}  # here", "15Gi", "16Gi"),
    "singleuser": ("singleuser:\n  memory: {guarantee: SIZE}  # here", "15G", "15.1G"),
    "profile": (PROFILE, "15G", "16G"),
    "GitLab": (RUNNER, "7500m", "8"),
    "Jenkins": (JENKINS, "13Gi", "14Gi"),
    "Spark": (SPARK, "13g", "14g"),
    "Spark's overhead": (SPARK + "    memoryOverhead: 512", "14g", "15g"),
    "Dask": (DASK, "15G", "16G"),
    "Ray": (RAY, "4", "9"),
    "replicas": (SELECTOR + "replicas: SIZE\nresources: {requests: {cpu: 3}}  # here", "2", "3"),
    "anti-affinity": (ONE_A_NODE, "2", "3"),
}


def found(repo, text):
    return repo.write({"pools.yaml": POOLS, "values.yaml": text}).found()


@pytest.mark.parametrize("name", SIZES)
def test_the_largest_that_fits_and_the_next(repo, name):
    text, fits, too_large = SIZES[name]
    lines = textwrap.dedent(text).lstrip("\n").split("\n")
    line = next(number for number, line in enumerate(lines, 1) if "# here" in line)
    rule = "replicas-do-not-fit" if name in ("replicas", "anti-affinity") else "no-eligible-node"
    assert found(repo, text.replace("SIZE", fits)) == []
    assert found(repo, text.replace("SIZE", too_large)) == [f"values.yaml:{line} warning {rule}"]


@pytest.mark.parametrize(
    "text",
    [
        SELECTOR + "resources: {limits: {memory: 64Gi}}",
        SELECTOR + "resources: {requests: {storage: 1Ti}}",
        SELECTOR + "replicaCount: 0\nresources: {requests: {memory: 64Gi}}",
        SELECTOR + "replicas: 9\nautoscaling: {enabled: true}\nresources: {requests: {cpu: 3}}",
        "webhookTolerations: [{key: a, operator: Exists}]\nresources: {requests: {memory: 64Gi}}",
        ONE_A_NODE.replace("SIZE", "3").replace("app: web", "app: cache"),
    ],
    ids=["a limit", "a claim", "no pod", "autoscaled", "another pod's", "repels others"],
)
def test_what_does_not_count(repo, text):
    assert found(repo, text) == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (RUNNER.replace("SIZE", "1").replace("ci=true", "ci=yes"), 9),
        (JENKINS.replace("SIZE", "1Gi").replace("key: ci", "key: cd"), 5),
    ],
    ids=["GitLab", "Jenkins"],
)
def test_an_agent_without_its_toleration(repo, text, line):
    assert found(repo, text) == [f"values.yaml:{line} warning no-eligible-node"]


def test_toml_is_never_edited_as_yaml(repo):
    text = RUNNER.replace('pool = "ci"', '"beta.kubernetes.io/os" = "linux"\n          ssd = true')
    repo.write({"values.yaml": text})
    written = repo.read("values.yaml")
    outcome = repo.run("check", "--min-severity=note", "--fix", "--unsafe-fixes")
    assert "deprecated-node-label" in outcome.out
    assert repo.read("values.yaml") == written


def test_an_image_build_tolerates_the_hubs_taint(repo):
    assert found(repo, "config: {KubernetesBuildExecutor: {node_selector: {pool: users}}}") == []
