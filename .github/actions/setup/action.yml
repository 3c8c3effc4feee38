name: Set up
description: Installs Rust, Node and Python, at the versions that every workflow uses.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 24
    - uses: actions/setup-python@v5
      with:
        python-version: "3.12"
    - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      shell: bash
