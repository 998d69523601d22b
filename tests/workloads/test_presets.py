"""What operators and charts make of their settings, where nothing renders it."""

import pytest

from placement_lint.sources.tables import table
from placement_lint.workloads.policies import VALUES_KEYS
from tests.charts import application
from tests.manifests import documents, yaml

BLOCKS, STALLS = ["budget-blocks-drain"], ["rollout-deadlock"]
PERSISTENT = {"persistence": {"enabled": True}}
HARBOR = {"externalURL": "https://harbor.example"}
ALONE = {"replicaCount": 1, "podDisruptionBudget": {"enabled": True, "minAvailable": 1}}
POSTGRES, ZALANDO = "postgresql.cnpg.io/v1 Cluster", "acid.zalan.do/v1 postgresql"
KNATIVE = "operator.knative.dev/v1beta1 KnativeServing"
ISTIO = "install.istio.io/v1alpha1 IstioOperator"
ROLLING = {"controllers": {"web": {"strategy": "RollingUpdate"}}}
DISK = {"accessMode": "ReadWriteOnce", "size": "1Gi"}


def resource(kind, spec):
    api, kind = kind.split()
    return yaml({"apiVersion": api, "kind": kind, "metadata": {"name": "app"}, "spec": spec})


def rules(repo, files):
    return [finding["rule"] for finding in repo.write(files).findings()]


@pytest.mark.parametrize(
    ("kind", "spec", "found"),
    [
        (POSTGRES, {"instances": 1}, BLOCKS),
        (POSTGRES, {"instances": 1, "enablePDB": False}, []),
        (POSTGRES, {"instances": 1, "enablePDB": "${PDB}"}, []),
        (POSTGRES, {"instances": 1, "nodeMaintenanceWindow": {"inProgress": True}}, []),
        (POSTGRES, {"instances": 10}, []),
        (ZALANDO, {"numberOfInstances": 1}, BLOCKS),
        (ZALANDO, {"numberOfInstances": 2}, []),
        (KNATIVE, {"high-availability": {"replicas": 2}}, BLOCKS),
        (KNATIVE, {"podDisruptionBudgets": [{"name": "activator-pdb", "minAvailable": 1}]}, []),
        (ISTIO, {"tag": "1.7.2"}, BLOCKS),
        (ISTIO, {"tag": "1.28.0"}, []),
        (ISTIO, {"tag": "1.20.0", "values": {"pilot": {"autoscaleMin": 2}}}, []),
    ],
)
def test_an_operators_budget(repo, kind, spec, found):
    assert rules(repo, {"a.yaml": resource(kind, spec)}) == found


def test_the_operators_own_settings_turn_it_off(repo):
    files = {"db.yaml": resource(ZALANDO, {"numberOfInstances": 1})}
    files["operator/values.yaml"] = "configKubernetes:\n  enable_pod_disruption_budget: false\n"
    assert rules(repo, files) == []


@pytest.mark.parametrize(
    ("chart", "values", "found"),
    [
        ("grafana", PERSISTENT, STALLS),
        ("grafana", PERSISTENT | {"deploymentStrategy": {"type": "Recreate"}}, []),
        ("grafana", PERSISTENT | {"nodeSelector": {"disk": "ssd"}}, []),
        ("grafana", {"persistence": {"enabled": True, "type": "sts"}}, []),
        ("grafana", {"persistence": {"enabled": True, "storageClassName": "nfs"}}, []),
        ("grafana", {"persistence": {"enabled": True, "accessModes": ["ReadWriteMany"]}}, []),
        ("grafana", {"persistence": {"enabled": True, "existingClaim": "unseen"}}, []),
        ("grafana", {"persistence": {"enabled": True, "storageClassName": "-"}}, []),
        ("grafana", PERSISTENT | {"replicas": 0}, []),
        ("grafana", PERSISTENT | {"grafana": {"updateStrategy": {"type": "Recreate"}}}, []),
        ("wiki", PERSISTENT | {"strategy": "RollingUpdate", "statefulset": {"enabled": True}}, []),
        ("shop", {"replicas": 2, "pdb": {"enable": False, "minAvailable": 2}}, []),
        ("shop", {"replicas": 2, "pdb": {"minAvailable": 2}}, BLOCKS),
        ("shop", {"replicas": 3, "pdb": {"minAvailable": 2}}, []),
        ("shop", {"replicas": 1, "pdb": {"minAvailable": "50%"}}, BLOCKS),
        ("shop", {"hpa": {"enabled": True, "minReplicas": 2}, "pdb": {"minAvailable": 2}}, BLOCKS),
        ("shop", {"replicas": 2, "hpa": {"enabled": True}, "pdb": {"minAvailable": 2}}, []),
        ("gatekeeper", {"replicas": 1}, BLOCKS),
        ("vault", {"server": {"ha": {"enabled": True, "replicas": 2}}}, BLOCKS),
        ("vault", {"server": {"ha": {"enabled": True, "replicas": 3}}}, []),
        ("grafana-loki", PERSISTENT, []),
        ("monitoring", {"grafana": PERSISTENT}, STALLS),
        ("monitoring", {"grafana": PERSISTENT | {"enabled": False}}, []),
        ("harbor", HARBOR, STALLS),
        ("registry", {"harbor": HARBOR}, STALLS),
        ("harbor", {"our-harbor": {"harbor": HARBOR}}, []),
        ("monitoring", {"kube-prometheus-stack": {"grafana": PERSISTENT}}, STALLS),
        ("minio", {"mode": "standalone"}, STALLS),
        ("wiki", PERSISTENT | {"strategy": {"type": "RollingUpdate"}}, STALLS),
        ("app-template", ROLLING | {"persistence": {"data": DISK}}, STALLS),
        (
            "app-template",
            ROLLING | {"persistence": {"a": DISK | {"advancedMounts": {"db": 1}}}},
            [],
        ),
        ("cluster", {"cluster": {"instances": 1}}, BLOCKS),
        ("wiki", ALONE, BLOCKS),
        ("wiki", ALONE | {"autoscaling": {"enabled": True}}, []),
    ],
)
@pytest.mark.parametrize("is_inline", [True, False])
def test_a_charts_values(repo, chart, values, found, is_inline):
    inline = {"app.yaml": application(values, chart)}
    assert rules(repo, inline if is_inline else {f"{chart}/values.yaml": yaml(values)}) == found


@pytest.mark.parametrize(
    ("chart", "values", "layer"),
    [
        ("grafana", PERSISTENT, {"deploymentStrategy": {"type": "Recreate"}}),
        ("wiki", ALONE, {"replicaCount": 3}),
    ],
)
def test_another_layer_may_mend_it(repo, chart, values, layer):
    files = {f"{chart}/values.yaml": yaml(values), f"{chart}/values-prod.yaml": yaml(layer)}
    assert rules(repo, files) == []


def test_an_existing_claim_is_looked_up(repo):
    claim = resource("v1 PersistentVolumeClaim", {"accessModes": ["ReadWriteOnce"]})
    values = {"persistence": {"enabled": True, "existingClaim": "app"}}
    assert rules(repo, {"a.yaml": documents(claim, application(values, "grafana"))}) == STALLS


def test_the_default_class_of_k3s_is_local(repo):
    files = {"grafana/values.yaml": yaml(PERSISTENT), "k3s/install.sh": "true\n"}
    assert rules(repo, files) == []


def test_each_setting_makes_its_values_worth_parsing():
    rows = [row for some in table("workloads/presets").values() for row in some]
    settings = (
        s for row in rows if "kind" not in row for key in row["when"] for s in key.split("|")
    )
    unseen = {s for s in settings if not any(key.endswith(VALUES_KEYS) for key in s.split("."))}
    assert unseen <= {"kind", "type", "mode"}  # A mode is known by its value.
