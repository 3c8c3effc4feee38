name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: Swatinem/rust-cache@v2
        with:
          cache-on-failure: true
      - uses: actions/cache@v4
        with:
          # DSH 0.1.0 is left out. pnpm installs it as a tree of links, which an archive may not keep on Windows.
          path: |
            ~/.cache/bridle/hosts/*
            !~/.cache/bridle/hosts/0.1.0-*
          key: hosts-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('xtask/src/hosts.rs', 'xtask/src/wheel.rs') }}
      - name: Put Git's sh on the PATH, for the commands that the scripted model runs
        if: runner.os == 'Windows'
        run: Add-Content $env:GITHUB_PATH "$env:ProgramFiles\Git\bin"
        shell: pwsh
      - run: cargo xtask test

  # A new dependency can break another platform's link, which should be known before a tag is pushed.
  cross-build:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/bridle/cross-*
            target/cross
          # The cross tools have a virtual environment, which works only with the Python that made it.
          key: cross-${{ env.pythonLocation }}-${{ hashFiles('Cargo.lock', 'xtask/src/release/cross.rs') }}
      - run: cargo xtask release
