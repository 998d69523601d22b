"""Small manifests, and the snippets of the manual."""

import re

PAGES = ("README.md", "docs/ci.md", "docs/terraform.md")
FENCE = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

POOL = """\
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    metadata:
      labels: {pool: general}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
"""
TAINT = "      taints: [{key: pci, effect: NoSchedule}]\n"
WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
      nodeSelector: {pool: general}
"""
WARNS = WEB + "      tolerations: [{operator: Exists}]\n"
NOTED = WEB + "      tolerations: [{key: retired, operator: Exists}]\n"
REFUSED = WEB + "      tolerations: [{key: a, effect: noSchedule}]\n"


def snippets(page, language):
    return [body for kind, body in FENCE.findall(page.read_text("utf-8")) if kind == language]


def snippet(page, language, holding):
    (found,) = (body for body in snippets(page, language) if holding in body)
    return found
