# Builds the archives on Debian, tries each on its own system, and publishes them if this is a version's tag.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: lint
          create-args: --channel conda-forge actionlint check-jsonschema shellcheck
      - run: scripts/lint-workflows
        shell: bash -el {0}

  build:
    strategy:
      matrix:
        include:
          - {target: static, runner: ubuntu-24.04}
          - {target: static, runner: ubuntu-24.04-arm}
          - {target: windows, runner: ubuntu-24.04}
          - {target: macos, runner: ubuntu-24.04}
    runs-on: ${{ matrix.runner }}
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - if: matrix.target == 'macos'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: zig
          create-args: --channel conda-forge zig=0.15
      - run: scripts/cross ${{ matrix.target }}
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}-${{ matrix.runner }}
          path: |
            build/*/gbascope-*.zip
            build/*/gbascope-*.tar.gz
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: linux-x86_64, runner: ubuntu-24.04}
          - {system: linux-aarch64, runner: ubuntu-24.04-arm}
          - {system: windows-x86_64, runner: windows-2022}
          - {system: macos-arm64, runner: macos-14}
    runs-on: ${{ matrix.runner }}
    env:
      NAME: gbascope-${{ matrix.system }}
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: 'archive-*', merge-multiple: true}
      - name: Run the built-in ROM
        run: |
          cmake -E tar xf ./*/"$NAME".*
          mkdir results
          "$NAME/bin/gbascope" run --headless --hash --screenshot results/last.png --wav results/all.wav > results/run.txt
          "$NAME/bin/gbascope" profile --json results/report.json
      - uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.system }}
          path: results

  publish:
    needs: [test, lint, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Check that every system gave the same results
        run: for results in results-*; do diff -rq results-linux-x86_64 "$results"; done
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes archive-*/*/gbascope-*
