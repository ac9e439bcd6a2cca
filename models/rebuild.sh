#!/bin/sh
# Trains the demo models from the sample calls. The next build embeds them.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --locked

train() {
    "${CARGO_TARGET_DIR:-target}/release/calltheme" train examples/transit-*.jsonl \
        --entities examples/gazetteer.csv "$@"
}
train -o models/transit.bin
train -o models/transit-sgmm.bin --method sgmm
train -o models/transit-mumbo.bin --method mumbo --weak-learner stump
