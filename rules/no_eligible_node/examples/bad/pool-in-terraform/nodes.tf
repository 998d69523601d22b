resource "aws_eks_node_group" "batch" {
  labels = { pool = "batch" }
}
