# .github/workflows/placement.yml
name: Placement
on: pull_request
permissions:
  contents: read
jobs:
  placement:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2  # the test merge and its first parent, the target branch
      - uses: YOUR_ORG/placement-lint@YOUR_COPY_REV
        with:
          since: HEAD^1
          download-hosts: YOUR_HOSTS  # from `placement-lint download --dry-run`
