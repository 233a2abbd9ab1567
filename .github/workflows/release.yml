name: Test and publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  pages:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  commands:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        include:
          # An older system, so that the command runs with an older C library too.
          - { system: linux-x86_64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: macos-arm64, runner: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-x86_64, runner: macos-latest, target: x86_64-apple-darwin }
          - {
              system: windows-x86_64,
              runner: windows-latest,
              target: x86_64-pc-windows-msvc,
              suffix: .exe,
            }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      ARCHIVE: selftime-${{ matrix.system }}.tar.gz
    steps:
      - uses: actions/checkout@v4
      # The command carries the page, which git ignores.
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: crate/page
      - shell: bash
        run: |
          rustup target add "$TARGET"
          cargo build --locked --release --bins --target "$TARGET"
          tar -czf "$ARCHIVE" -C "target/$TARGET/release" "selftime$SUFFIX" "cargo-selftime$SUFFIX"
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.system }}
          path: ${{ env.ARCHIVE }}

  release:
    needs: commands
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: crate/page
      - uses: actions/download-artifact@v4
        with:
          pattern: command-*
          merge-multiple: true
      - run: |
          cargo package --locked --allow-dirty --no-verify -p selftime
          cp crate/page/index.html selftime.html
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber selftime.html selftime-*.tar.gz target/package/*.crate
