import pytest

CHART = {
    "Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0",
    "values.yaml": "nodeSelector: {pool: laptop}",
    "templates/web.yaml": """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: {{ .Release.Name }}}
        spec:
          template:
            spec:
              containers: [{name: web, image: web}]
              nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
              {{- with .Values.tolerations }}
              tolerations: {{- toYaml . | nindent 8 }}
              {{- end }}
        """,
}


@pytest.fixture
def charted(repo, helm):
    """A repository with a chart whose default selector no cluster would meet."""
    repo.write({f"chart/{name}": text for name, text in CHART.items()})
    return repo


@pytest.fixture
def gaps(repo):
    return lambda: [f"{gap.kind} {gap.path}:{gap.line}" for gap in repo.result.gaps]


@pytest.fixture
def selectors(repo):
    """Each Deployment's, by name. An unknown value is None."""
    return lambda: {
        document.name: document.top.at("spec.template.spec.nodeSelector").data
        for document in repo.result.documents
        if document.kind == "Deployment"
    }
