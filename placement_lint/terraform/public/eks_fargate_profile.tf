# terraform-aws-modules/eks/aws//modules/fargate-profile.

resource "aws_eks_fargate_profile" "this" {
  count = coalesce(var.create, true) ? 1 : 0

  cluster_name         = var.cluster_name
  fargate_profile_name = var.name
  selector             = [for selector in try(coalesce(var.selectors), []) : selector]
}
