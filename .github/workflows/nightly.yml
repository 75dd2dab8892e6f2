name: Nightly

on:
  schedule:
    # Runs that are due on the hour are the first to be delayed or dropped.
    - cron: "37 2 * * *"
  workflow_dispatch:
    inputs:
      minutes:
        description: Minutes for each job
        type: number
        default: 20
      publish:
        description: File what is found
        type: boolean
        default: true

permissions:
  contents: read

# Two publishers at once could each open the week's issue.
concurrency:
  group: nightly
  cancel-in-progress: false

jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: x86-64-small, runner: ubuntu-24.04, subject: "tcc\npcc\nchibicc", packages: tcc pcc chibicc, shard: 1/1 }
          - { name: x86-64-go, runner: ubuntu-24.04, subject: "go\ngccgo", packages: golang-go gccgo, shard: 1/1 }
          - { name: x86-64-1, runner: ubuntu-24.04, subject: "gcc\nclang-22", packages: "", shard: 1/2 }
          - { name: x86-64-2, runner: ubuntu-24.04, subject: "gcc\nclang-22", packages: "", shard: 2/2 }
          - { name: arm64, runner: ubuntu-24.04-arm, subject: "gcc\nclang-22\ntcc", packages: tcc, shard: 1/1 }
    name: fuzz ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: rust:1-bookworm
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the compilers
        env:
          PACKAGES: clang-22 libclang-rt-22-dev ${{ matrix.packages }}
        run: apt-get update && echo "$PACKAGES" | xargs apt-get install -y --no-install-recommends
      - uses: ./.github/actions/fuzz
        with:
          name: ${{ matrix.name }}
          subject: ${{ matrix.subject }}
          minutes: ${{ inputs.minutes || 20 }}
          # The shards of a run share a first seed, and each run has a billion seeds of its own.
          arguments: |
            --shard=${{ matrix.shard }}
            --seed=${{ github.run_number }}${{ github.run_attempt }}000000000

  publish:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    timeout-minutes: 60
    permissions:
      contents: write
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/fuzz
        with:
          merge: true
          publish: ${{ github.event_name == 'schedule' || inputs.publish }}

  corpus:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    timeout-minutes: 60
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the compilers
        run: >-
          apt-get update && apt-get install -y --no-install-recommends
          clang-22 libclang-rt-22-dev tcc pcc chibicc golang-go gccgo gfortran flang-19
      - run: cargo build --release --locked
      - name: Run the corpus
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PUBLISH: ${{ (github.event_name == 'schedule' || inputs.publish) && 'yes' || '' }}
        run: >-
          target/release/dissent corpus --config corpus/dissent.toml --tier full --slow
          --junit findings/corpus.xml ${PUBLISH:+--publish}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: corpus
          path: findings
