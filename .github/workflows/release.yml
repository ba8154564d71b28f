# A tag such as v0.1.0 builds binaries and wheels, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      NAME: ninefold-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build and try the binary
        run: |
          rustup update stable && rustup default stable
          cargo install --locked --path . --root "$NAME" --no-track
          "$NAME/bin/ninefold" data/sudoku.txt
      - name: Pack it with its manual
        run: |
          "$NAME/bin/ninefold" man "$NAME/man"
          mkdir -p "$NAME/completions" dist
          for shell in bash zsh fish powershell; do
            "$NAME/bin/ninefold" completions "$shell" > "$NAME/completions/ninefold.$shell"
          done
          cp -r README.md CHANGELOG.md LICENSE-* docs "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out dist --target-dir target/wheel
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -m ninefold data/sudoku.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: dist

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
