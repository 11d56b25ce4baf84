#!/bin/sh
# A Trunk hook. The threaded worker needs its own compiler flags, which a Trunk <link> cannot give.
set -eu
out=$TRUNK_STAGING_DIR/code
if [ "$TRUNK_PROFILE" = release ]; then profile=release; else profile=dev; fi

RUSTC_BOOTSTRAP=1 cargo build --config .cargo/threads.toml --target-dir target/threads --profile $profile \
  --target wasm32-unknown-unknown --no-default-features --features worker --bin worker
wasm-bindgen --target web --no-typescript --out-dir "$out" \
  "target/threads/wasm32-unknown-unknown/$TRUNK_PROFILE/worker.wasm"
if [ $profile = release ]; then
  wasm-opt -O2 "$out/worker_bg.wasm" -o "$out/worker_bg.wasm"
fi
