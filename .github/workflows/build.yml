# The work is done by .ci/run, which anyone can run. CONTRIBUTING.md says how to make a release.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # Pinned, as the runners are, so that a new lint cannot break a release. It is pinned here and not in
  # rust-toolchain.toml, so that users can build with the Rust that they have.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  check:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: tests-linux, os: ubuntu-24.04, parts: install lint test }
          - { name: tests-windows, os: windows-2025, parts: test }
          - { name: tests-macos, os: macos-15, parts: test }
          - { name: linux, os: ubuntu-24.04, parts: install archive old_linux arm, packages: true }
          - { name: macos, os: macos-15, parts: archive, packages: true }
          - { name: web-and-windows, os: ubuntu-24.04, parts: install page windows, packages: true }
          - { name: wheel-linux, os: ubuntu-24.04, parts: python, packages: true }
          - { name: wheel-linux-arm, os: ubuntu-24.04-arm, parts: python, packages: true }
          - { name: wheel-macos, os: macos-15, parts: python, packages: true }
          - { name: wheel-windows, os: windows-2025, parts: python, packages: true }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal -c clippy -c rustfmt
      - if: matrix.packages
        uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/run ${{ matrix.parts }}
      - if: matrix.packages
        uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist/shisan*.*
          if-no-files-found: error

  # On Windows itself, what .ci/run does under Wine.
  zips:
    needs: check
    runs-on: windows-2025
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
      - uses: actions/download-artifact@v8
        with:
          name: web-and-windows
          path: dist
      - run: .ci/run zips

  release:
    if: github.ref_type == 'tag'
    needs: zips
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: tools/package-release "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes-file dist/release-notes.md
        env:
          GH_TOKEN: ${{ github.token }}

  # Skipped until the owner has turned GitHub Pages on and set this variable. Nothing waits for it.
  github-pages:
    if: github.ref == 'refs/heads/main' && vars.PUBLISH_PAGE == 'true'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    concurrency: github-pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: web-and-windows
      - run: mkdir site && mv shisan.html site/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
