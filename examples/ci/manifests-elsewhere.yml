# .github/workflows/placement.yml, beside Terraform
name: Placement
on: pull_request
permissions:
  contents: read
jobs:
  placement:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {path: infra, fetch-depth: 2}
      - uses: actions/checkout@v7
        with:
          repository: YOUR_ORG/manifests
          path: manifests
          token: ${{ secrets.MANIFESTS_READ_TOKEN }}
      - uses: YOUR_ORG/placement-lint@YOUR_COPY_REV
        with:
          working-directory: infra
          paths: ../manifests/clusters/prod
          nodes: eks
          var-files: eks/prod.tfvars
          since: HEAD^1
