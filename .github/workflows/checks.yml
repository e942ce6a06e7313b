name: Checks
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --component clippy,rustfmt && rustup default 1.100
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo test --locked
      # The first skipped test requires GCC, the second `ulimit -v` and the third Landlock.
      - run: >
          cargo test --locked --test cli -- --ignored languages::c:: languages::sanitized::
          --skip input_charset_flag_delegates_decoding_to_compiler --skip sanitized_build_that_cannot_start
          --skip class_is_confined
  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo run --locked --release -- fuzz --seed 1 --cases 1000000 --corpus findings --junit junit.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: |
            findings
            junit.xml
