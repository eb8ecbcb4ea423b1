name: CI

on:
  push:
    branches: ["**"] # the jobs keep to the default branch, whatever its name
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  ledger:
    if: ${{ github.event_name != 'push' || github.ref_name == github.event.repository.default_branch }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # a pull request's merge commit, and the branch that it goes into
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install nox uv
      - name: Verify the claims
        run: nox -s verify
      - name: Compare with the target branch
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: nox -s ledger -- diff HEAD^1 >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: ledger-report
          path: reports

  code:
    if: ${{ github.event_name != 'push' || github.ref_name == github.event.repository.default_branch }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { session: lint, python: "3.11" }
          - { session: tests, python: "3.11" }
          - { session: tests, python: "3.13" }
          - { session: versions(lowest), python: "3.11" }
          - { session: versions(newest), python: "3.13" }
          - { session: browser, python: "3.13" }
    name: ${{ matrix.session }} on ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install nox uv
      - run: nox -s "${{ matrix.session }}"
