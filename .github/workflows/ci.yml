name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Unlike .ci/run, this lets a test skip when the runner lacks a program or file for it.
      - run: make test

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: shop
        uses: ./
        with:
          working-directory: examples/shop
          fail-on: never
      - name: The example's planted mistakes are found
        env:
          ERRORS: ${{ steps.shop.outputs.errors }}
          WARNINGS: ${{ steps.shop.outputs.warnings }}
          SARIF: ${{ steps.shop.outputs.sarif-file }}
        run: |
          test "$ERRORS" -eq 1
          test "$WARNINGS" -eq 4
          test -s "$SARIF"
