import shutil
from textwrap import dedent

import pytest

from placement_lint.render.deployers.kinds import DEPLOYER_MARKS, KINDS, WORDS
from placement_lint.render.pipeline import renderer
from placement_lint.render.request import REFERRED, Demand, Request
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import scan
from placement_lint.sources.snapshot import Snapshot

PLACEMENT = ("toleration", "nodeselector", "affinity", "topologyspread")
VOCABULARY = Vocabulary((*PLACEMENT, *WORDS), ("Deployment", "NodePool"), KINDS)

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  template:
    spec:
      nodeSelector:
        pool: web
      tolerations:
        - key: web
          operator: Exists
      containers:
        - name: web
          image: web
"""

TEMPLATE = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Chart.Name }}
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      nodeSelector:
        kubernetes.io/os: linux
        {{- with .Values.nodeSelector }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: web
          image: web
"""

VALUES = """\
replicas: 1
nodeSelector: {}
tolerations:
  - key: web
    operator: Exists
"""


class Repository:
    """Files to render, and then what came of it."""

    def __init__(self, folder):
        self.folder = folder
        (folder / ".git").mkdir(parents=True)

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text).lstrip("\n"))

    def base(self, folder="base"):
        self.write(
            {
                f"{folder}/kustomization.yaml": "resources: [web.yaml]",
                f"{folder}/web.yaml": DEPLOYMENT,
            }
        )

    def chart(self, folder="chart", name="web", extra=""):
        self.write(
            {
                f"{folder}/Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n{extra}",
                f"{folder}/values.yaml": VALUES,
                f"{folder}/templates/web.yaml": TEMPLATE,
            }
        )

    def render(
        self,
        files=None,
        *,
        mode="auto",
        targets=(".",),
        buffers=None,
        focus=None,
        nodes_known=False,
        **options,
    ):
        self.write(files or {})
        snapshot = Snapshot(self.folder, buffers or {})
        self.scan = scan(snapshot, targets, VOCABULARY, marks=(*REFERRED, *DEPLOYER_MARKS))
        demand = Demand(
            lambda path: Vocabulary(PLACEMENT).has_word(snapshot.text(path)),
            lambda path: "kind: NodePool" in snapshot.text(path),
            nodes_known,
            focus,
        )
        self.result = renderer(snapshot, self.scan, Request(mode, VOCABULARY, **options))(demand)
        return self.result

    @property
    def labels(self):
        return sorted({document.origin.label for document in self.result.documents})

    @property
    def skipped(self):
        return {gap.path: gap.reason.removeprefix("not rendered: ") for gap in self.result.gaps}

    @property
    def standing(self):
        """The files that are still to be checked as they are written."""
        return sorted(
            path
            for path, documents in self.scan.documents.items()
            if not all(map(self.result.replaced, documents))
        )

    def only(self, kind="Deployment", label=None, name=None):
        (document,) = (
            document
            for document in self.result.documents
            if document.kind == kind
            and label in (None, document.origin.label)
            and name in (None, document.name)
        )
        return document

    def pod(self, label=None, name=None):
        return self.only("Deployment", label, name).top.at("spec.template.spec")

    def replaced(self, field):
        return [_place(lost) for lost in field.document.origin.replaced(field)]


def _place(field):
    assert field.document.origin is None
    return f"{field.span.path}:{field.span.line}"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


@pytest.fixture
def where():
    """A field's source as `path:line`, with a question mark unless that is sure."""
    return lambda field: _place(field.trace().field) + ("" if field.trace().sure else "?")


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@pytest.fixture
def kustomize():
    return _program("kustomize")


@pytest.fixture
def kubectl():
    return _program("kubectl")


@pytest.fixture
def helm():
    return _program("helm")
