# Builds every target of a tag, tries the installs, and drafts a release.
# Publishing the draft and the npm packages is left to a person: see docs/install.md.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { name: linux-amd64, runner: ubuntu-24.04, targets: linux/amd64, packages: musl-dev }
          - { name: linux-arm64, runner: ubuntu-24.04-arm, targets: linux/arm64, packages: musl-dev }
          - { name: windows, runner: ubuntu-24.04, targets: windows/amd64, packages: gcc-mingw-w64-x86-64 }
          - { name: macos, runner: macos-15, targets: darwin/amd64 darwin/arm64, packages: '' }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      - if: matrix.packages != ''
        run: sudo apt-get update && sudo apt-get install -y ${{ matrix.packages }}
      - run: go run ./.ci/release "$RUNNER_TEMP/dist" ${{ matrix.targets }}
      - if: startsWith(matrix.name, 'linux')
        run: go mod download && .ci/release/try "$RUNNER_TEMP/dist"
      - if: matrix.name == 'macos'
        name: Run the main job
        run: |
          tar -xzf "$RUNNER_TEMP"/dist/memo_*_darwin_arm64.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          MEMO=$RUNNER_TEMP/memo docs/demo.sh | tee /dev/stderr | grep 'upload changed'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ runner.temp }}/dist

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Gather the files
        run: |
          mkdir dist
          cp --update=none built/*/*.{tar.gz,zip,tgz} dist
          # Each job made the main npm package, and the check fails unless they agree.
          sort -u -k2 -k1 built/*/SHA256SUMS >dist/SHA256SUMS
          cd dist && sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
