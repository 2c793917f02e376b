# Proves a folder of rules on every pull request, on four machines.
# Copy this to .github/workflows/irproof.yml, and set the three variables under `env`.
name: irproof

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  IRPROOF_REPOSITORY: your-organization/irproof
  IRPROOF_REF: main
  # For pairs of functions, such as: check tests/pairs
  IRPROOF_ARGUMENTS: prove rules

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.IRPROOF_REPOSITORY }}
          ref: ${{ env.IRPROOF_REF }}
      - id: built
        uses: actions/cache@v4
        with:
          path: dist
          key: irproof-build-${{ hashFiles('Cargo.*', 'build.rs', 'src/**', 'proofs/**', 'scripts/setup') }}
      - if: steps.built.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          make build
          mkdir dist
          tar -cPf dist/irproof.tar --transform 's,^target/release,/usr/local/bin,' target/release/irproof /usr/local/lib/irproof-z3/lib
      - uses: actions/upload-artifact@v4
        with:
          name: irproof
          path: dist/irproof.tar

  check:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: irproof
      - run: sudo tar -xPf irproof.tar
      - uses: actions/cache@v4
        with:
          path: ~/.cache/irproof
          key: irproof-verdicts-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: irproof-verdicts-${{ matrix.shard }}-
      # The report gives the verdict, and names a shard that did not finish.
      - env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: xargs irproof <<< "$IRPROOF_ARGUMENTS --shard=$SHARD/$SHARDS --format=json" > "shard-$SHARD.json" || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sudo tar -xPf irproof.tar
      - run: irproof report shard-*.json --format=html > irproof.html || true
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: irproof.html
      # Add --allow=bounded,unknown here to pass on those.
      - run: irproof report shard-*.json
