name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95.0 && rustup component add rustfmt clippy
      - run: bash .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      - run: cargo test --locked
      - run: cargo build --locked --release
      - name: Pack the binary, the man page and the licence
        run: |
          name="gsd-$(rustc --print host-tuple)"
          mkdir "$name"
          cp "target/release/gsd${{ runner.os == 'Windows' && '.exe' || '' }}" LICENSE README.md "$name"
          target/release/gsd man > "$name/gsd.1"
          tar czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: gsd-${{ matrix.os }}
          path: gsd-*.tar.gz

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [everything, platforms]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes gsd-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
