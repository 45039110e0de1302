name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - if: runner.os != 'Linux'
        run: cargo build --release --locked --target "$TARGET"
      - name: Build against glibc 2.28, so that the binary runs on older systems too
        if: runner.os == 'Linux'
        run: >-
          docker run --rm --volume "$PWD:/source" --workdir /source --volume "$(rustc --print sysroot):/rust"
          --env TARGET "quay.io/pypa/manylinux_2_28_$(uname -m)"
          sh -c 'PATH=/rust/bin:$PATH cargo build --release --locked --target "$TARGET"'
      - run: scripts/package-release.sh "$TARGET" "target/$TARGET/release" assets
      - name: Keep one copy of the launcher's npm package
        if: matrix.target != 'x86_64-unknown-linux-gnu'
        run: rm assets/bob-mcp-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: assets

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./bob-mcp-* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
