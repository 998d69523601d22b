"""A chart of somebody else's, and the ways in which a repository names remote things."""

import json

from placement_lint.cache.downloads import Downloads, Receipt
from placement_lint.cache.folder import cache_folder
from placement_lint.model.remote import Remote

CHARTS = "https://charts.example.com"

_WORKLOAD = """\
apiVersion: {api}
kind: {kind}
metadata:
  name: {name}
spec:
  template:
    spec:
      {{{{- with .Values{key}.nodeSelector }}}}
      nodeSelector:
        {{{{- toYaml . | nindent 8 }}}}
      {{{{- end }}}}
      {{{{- with .Values{key}.tolerations{fallback} }}}}
      tolerations:
        {{{{- toYaml . | nindent 8 }}}}
      {{{{- end }}}}
      containers:
        - {{name: main, image: main}}
"""


def template(name, key, kind="Deployment", fallback=""):
    api = "batch/v1" if kind == "Job" else "apps/v1"
    return _WORKLOAD.format(api=api, kind=kind, name=name, key=key, fallback=fallback)


def chart_files(name="certs", version="1.0.0", fallback=""):
    """A controller, a webhook and a Job, each with keys of its own. The Job's are not listed."""
    return {
        "Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: {version}\n",
        "values.yaml": "tolerations: []\nglobal: {}\ncheck: {}\nwebhook:\n  tolerations: []\n",
        "templates/controller.yaml": template(name, "", fallback=fallback),
        "templates/webhook.yaml": template(f"{name}-webhook", ".webhook", fallback=fallback),
        "templates/check.yaml": template(f"{name}-check", ".check", "Job", fallback),
    }


def cached(remote, files, resolved="", pinned=True):
    """Put it in the cache, as `download` would."""
    content = ((name, text.encode()) for name, text in files.items())
    Downloads(cache_folder(None)).store(remote, Receipt(resolved, pinned=pinned), content)


def cached_chart(files=None, name="certs", version="1.0.0"):
    cached(Remote.chart(CHARTS, name, version, None), files or chart_files(name, version), version)


def application(values=None, name="certs", version="1.0.0", url=CHARTS):
    """The chart is named in line 7, and the values are in line 10."""
    return (
        f"apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\n"
        f"spec:\n  source:\n    repoURL: {url}\n    chart: {name}\n"
        f"    targetRevision: '{version}'\n"
        f"    helm:\n      valuesObject: {json.dumps(values or {})}\n"
    )
