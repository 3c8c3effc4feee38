# On a version's tag, builds a release, attaches its files on GitHub, and publishes wherever a token is set.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # It takes nothing from a cache, and has no token to publish with.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - uses: mamba-org/setup-micromamba@v2
      - name: Refuse placeholder links, and a tag that is not the version
        run: cargo xtask publish "$GITHUB_REF_NAME"
      - run: cargo xtask release
      # An artifact keeps no empty folder, and the repository in dist/bundles needs some.
      - run: tar -cf dist.tar dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist.tar

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
    env:
      HAS_NPM_TOKEN: ${{ secrets.NPM_TOKEN != '' }}
      HAS_CRATES_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: ${{ runner.temp }}
      - run: tar -xf "$RUNNER_TEMP/dist.tar"
      - name: Build xtask before any token is in the environment
        run: cargo xtask publish "$GITHUB_REF_NAME"
      - run: cargo xtask publish "$GITHUB_REF_NAME" --to github
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm
        if: env.HAS_NPM_TOKEN == 'true'
        run: |
          npm config set "$(npm config get registry | cut -d: -f2-):_authToken" "$NPM_TOKEN"
          cargo xtask publish "$GITHUB_REF_NAME" --to npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - name: Publish to crates.io
        if: env.HAS_CRATES_TOKEN == 'true'
        run: cargo xtask publish "$GITHUB_REF_NAME" --to crates
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
