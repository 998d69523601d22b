"""A ResourceQuota that Terraform makes from typed blocks."""

import pytest

from tests.manifests import deployment

QUOTA = """
    resource "kubernetes_resource_quota" "critical" {
      metadata {
        name      = "critical"
        namespace = "shop"
      }
      spec {
        hard = { pods = 0 }
        scope_selector {
          match_expression {
            scope_name = "PriorityClass"
            operator   = "OPERATOR"
          }
        }
      }
    }
    """


@pytest.mark.parametrize(
    ("operator", "rules"), [("Exists", []), ("DoesNotExist", ["pods-refused"])]
)
def test_it_counts_only_the_pods_in_its_scope(repo, operator, rules):
    repo.write({"main.tf": QUOTA.replace("OPERATOR", operator), "web.yaml": deployment()})
    assert [finding["rule"] for finding in repo.findings()] == rules
