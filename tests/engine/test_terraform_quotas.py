"""Quotas and budgets that Terraform makes from typed blocks."""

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


def test_a_budget_covers_a_workload_of_its_root_when_neither_names_a_namespace(repo):
    main = """
        resource "kubernetes_deployment_v1" "web" {
          metadata { name = "web" }
          spec {
            selector { match_labels = { app = "web" } }
            template {
              metadata { labels = { app = "web" } }
              spec {
                container { name = "web" }
              }
            }
          }
        }
        resource "kubernetes_pod_disruption_budget_v1" "web" {
          metadata { name = "web" }
          spec {
            min_available = 1
            selector { match_labels = { app = "web" } }
          }
        }
        """
    assert repo.write({"main.tf": main}).found() == ["main.tf:16 warning budget-blocks-drain"]
