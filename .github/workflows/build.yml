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
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - name: Pack the programs
        if: runner.os != 'Windows'
        run: |
          cargo install --locked --path . --root stage
          cp README.md LICENSE stage/bin
          tar -czf "shisan-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C stage/bin .
      - uses: actions/upload-artifact@v7
        if: runner.os != 'Windows'
        with:
          name: ${{ matrix.os }}
          path: shisan-*.tar.gz

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup target add wasm32-unknown-unknown
      - run: tools/package-web
      - run: cargo fmt --check && tools/cargo-wasm clippy -- -D warnings && npm run check && npm test
        working-directory: web
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: dist/shisan.html

  github-pages:
    if: github.ref == 'refs/heads/main'
    needs: [test, page]
    runs-on: ubuntu-latest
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
          name: page
          path: site
      - run: mv site/shisan.html site/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4

  windows-zip:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32 zip
      - run: tools/package-windows
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: dist/shisan.zip

  # The end-to-end tests once more, on the executable that users get.
  windows-zip-test:
    needs: windows-zip
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v8
        with:
          name: windows
          path: dist
      - run: Expand-Archive dist/shisan.zip dist/unpacked
      - run: cargo test --locked -p shisan --no-default-features --test brain
        env:
          SHISAN_BRAIN: ${{ github.workspace }}\dist\unpacked\pbrain-shisan64.exe

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, page, windows-zip-test]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: builds
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" builds/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
