module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"
  name    = "prod"

  eks_managed_node_groups = {
    general = {
      instance_types = ["m6i.large"]
      labels         = { pool = "general" }
    }
    edge = {
      instance_types = ["c6i.large"]
      labels         = { pool = "edge" }
      taints = {
        edge = { key = "dedicated", value = "edge", effect = "NO_SCHEDULE" }
      }
    }
  }
}

provider "helm" {
  kubernetes = { host = module.eks.cluster_endpoint }
}
