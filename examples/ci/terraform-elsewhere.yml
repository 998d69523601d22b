# .github/workflows/placement.yml, beside the manifests
name: Placement
on: pull_request
permissions:
  contents: read
jobs:
  placement:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {path: manifests, fetch-depth: 2}
      - uses: actions/checkout@v7
        with:
          repository: YOUR_ORG/infra
          path: infra
          token: ${{ secrets.INFRA_READ_TOKEN }}
      - uses: YOUR_ORG/placement-lint@YOUR_COPY_REV
        with:
          working-directory: manifests
          paths: clusters/prod
          nodes: ../infra/eks
          var-files: ../infra/eks/prod.tfvars
          since: HEAD^1
