# .github/workflows/placement-audit.yml, for a repository that holds several clusters
name: Placement audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        cluster: [prod, staging]  # as `placement-lint nodes .` names them
    steps:
      - uses: actions/checkout@v7
      - uses: YOUR_ORG/placement-lint@YOUR_COPY_REV
        with:
          cluster: ${{ matrix.cluster }}  # also gives the upload a category of its own
          min-severity: note
          fail-on: never
          upload-sarif: true
          html-file: audit.html
      - uses: actions/upload-artifact@v7
        with:
          name: placement-audit-${{ matrix.cluster }}
          path: audit.html

  # Fails when the real nodes no longer match the committed pool file. This job alone needs
  # access to the clusters: add your own login step, or delete the job if you keep no pool files.
  drift:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        cluster: [prod, staging]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install "git+YOUR_COPY_URL@YOUR_COPY_REV"
      - name: Compare the nodes with the pool file
        shell: bash
        env:
          CLUSTER: ${{ matrix.cluster }}
        run: |
          kubectl --context "$CLUSTER" get nodes -o yaml |
            placement-lint nodes - --check "inventory/$CLUSTER.yaml"
