# .github/workflows/placement-audit.yml
name: Placement audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
  security-events: write
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: YOUR_ORG/placement-lint@YOUR_COPY_REV
        with:
          min-severity: note
          fail-on: never
          upload-sarif: true
          html-file: audit.html
          download-hosts: YOUR_HOSTS
      - uses: actions/upload-artifact@v7
        with:
          name: placement-audit
          path: audit.html
