# Runs the suite on what npm calls DSH's latest and next releases, so that a break is known that day.
name: Upstream

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        tag: [latest, next]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: Swatinem/rust-cache@v2
      - run: npm install --prefix "$RUNNER_TEMP/dsh" "@deepseek-ai/dsh@${{ matrix.tag }}"
      - run: cargo xtask test --host "$RUNNER_TEMP/dsh"
