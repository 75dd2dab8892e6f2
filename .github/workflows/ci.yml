name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    # The tests and the corpus expect the compilers of Debian 12.
    container:
      image: rust:1-bookworm
      # Some tests mount disks in namespaces of their own, which Docker forbids by default.
      options: --privileged
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v5
        with:
          path: |
            /usr/local/cargo/registry
            target
          key: build-${{ hashFiles('Cargo.lock') }}
          restore-keys: build-
      - run: .ci/run
