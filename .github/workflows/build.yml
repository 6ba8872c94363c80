name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - name: Pack the programs
        if: runner.os != 'Windows'
        run: |
          cargo install --locked --path . --root stage
          cp README.md LICENSE stage/bin
          tar -czf "shisan-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C stage/bin .
      - uses: actions/upload-artifact@v4
        if: runner.os != 'Windows'
        with:
          name: ${{ matrix.os }}
          path: shisan-*.tar.gz

  windows-zip:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32 zip
      - run: tools/package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/shisan.zip

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, windows-zip]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: builds
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" builds/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
