name: Nightly fuzz
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      # The run ID gives a new seed each night, which all shards share.
      - run: >
          cargo run --locked --release -- fuzz --seed ${{ github.run_id }}
          --shard ${{ matrix.shard }}/4 --time 30m --keep-going --corpus findings --junit junit.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings-${{ matrix.shard }}
          path: |
            findings
            junit.xml
