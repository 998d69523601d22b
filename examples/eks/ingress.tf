resource "helm_release" "ingress" {
  name       = "ingress-nginx"
  namespace  = "ingress"
  repository = "https://kubernetes.github.io/ingress-nginx"
  chart      = "ingress-nginx"
  version    = "4.12.1"

  values = [yamlencode({
    controller = {
      replicaCount = 2
      nodeSelector = { pool = "edge" }
    }
  })]
}
