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
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: npm install --prefix "$RUNNER_TEMP/dsh" "@deepseek-ai/dsh@${{ matrix.tag }}"
      - run: cargo +1.95.0 xtask test --host "$RUNNER_TEMP/dsh"
