"""No value in the wrong place may end a run."""

import json

import pytest

from placement_lint.sources.documents import read_documents

WRONG = [None, 7, "{{ .a }}", "../..\0[", [[]], {"a": {}}]
SOURCE = """{repoURL: a, path: app, targetRevision: a, directory: {include: a}, ref: a,
  helm: {valueFiles: [$a/b], values: "a: b", parameters: [{name: a, value: b}],
    fileParameters: [{name: a, path: b}], kubeVersion: "1", apiVersions: [a]}}"""
ARGO = "apiVersion: argoproj.io/v1alpha1\nmetadata: {name: a}\n"
DEPLOYERS = {
    "application.yaml": f"""{ARGO}kind: Application
spec: {{destination: {{name: a}}, sources: [{SOURCE}], syncPolicy: {{
  syncOptions: [CreateNamespace=true], managedNamespaceMetadata: {{labels: {{a: b}}}}}}}}""",
    "set.yaml": f"""{ARGO}kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - matrix: {{generators: [{{git: {{files: [{{path: app/*}}], values: {{a: b}}}}}},
        {{merge: {{mergeKeys: [a],
          generators: [{{clusters: {{}}}}, {{list: {{elements: [{{a: b}}]}}}}]}}}}]}}
      selector: {{matchExpressions: [{{key: a, operator: In, values: [b]}}]}}
  template: {{spec: {{destination: {{server: a}}, source: {{helm: {{values: "{{{{ .a }}}}"}}}}}}}}
  templatePatch: "a: {{{{ .a }}}}"
""",
    "release.yaml": """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
spec:
  chart: {spec: {chart: app, valuesFiles: [a], sourceRef: {kind: GitRepository, name: a}}}
  valuesFrom: [{kind: Secret, name: a, targetPath: "a[0]"}]
  values: {a: [b]}
  postRenderers: [{kustomize: {patches: [{patch: a, target: {kind: a}}]}}]
""",
    "k3s.yaml": """apiVersion: helm.cattle.io/v1
kind: HelmChart
spec: {chart: a, repo: b, set: {a: b}, valuesContent: "a: b", valuesSecrets: [{name: a}]}
""",
    "operator.yaml": """apiVersion: helm.fluxcd.io/v1
kind: HelmRelease
spec: {chart: {git: a, path: b}, valuesFrom: [{secretKeyRef: {name: a}}], values: {a: b}}
""",
    "fleet.yaml": """helm: {chart: a, repo: b, values: {a: b}, valuesFiles: [a], valuesFrom: [a]}
targetCustomizations: [{name: a, helm: {version: a}, kustomize: {dir: a}}]
""",
    "helmfile.yaml": """environments: {a: {values: [{a: b}]}}
helmfiles: [{path: a, values: [{a: b}]}]
templates: {a: {labels: {a: b}, valuesTemplate: [{a: "{{ .Values.a }}"}]}}
releases:
  - {name: a, chart: a/b, condition: a, inherit: [{template: a}], values: [a],
     set: [{name: a, values: [b]}], jsonPatches: [{patch: [a]}]}
""",
}


def spoiled(data):
    """The data, once for each wrong value in each place."""
    for key in data if isinstance(data, dict) else range(len(data)):
        inner = spoiled(data[key]) if isinstance(data[key], dict | list) else ()
        for value in (*WRONG, *inner):
            changed = data.copy()
            changed[key] = value
            yield changed


@pytest.mark.parametrize("name", DEPLOYERS)
def test_every_wrong_type_at_every_field(repo, name):
    (document,) = read_documents(DEPLOYERS[name], name).documents
    texts = map(json.dumps, spoiled(document.top.data))
    files = {f"{number}/{name}": text for number, text in enumerate(texts)}
    if name == "helmfile.yaml":
        files = {path: f"bases: []\n---\n{text}" for path, text in files.items()}
    result = repo.render({**files, "app/a.yaml": "a: b"}, mode="never")
    assert len({gap.path for gap in result.gaps}) > len(files) / 2
