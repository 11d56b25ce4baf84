#!/bin/sh
# Builds a WebAssembly module with threads, which needs compiler flags that Trunk cannot give.
# Usage: build-threaded.sh release|debug OUT MODULE CARGO_OPTION...
set -eu
if [ "$1" = release ]; then profile=worker folder=worker; else profile=dev folder=debug; fi
out=$2 module=$3
shift 3

RUSTC_BOOTSTRAP=1 cargo build --config .cargo/threads.toml --target-dir target/threads --profile $profile \
  --target wasm32-unknown-unknown --no-default-features "$@"
wasm-bindgen --target web --no-typescript --out-dir "$out" \
  "target/threads/wasm32-unknown-unknown/$folder/$module.wasm"
if [ $profile = worker ]; then
  optimised=$out/${module##*/}_bg.wasm
  # A browser optimises whole functions, and only from their next call, so they must not be merged.
  wasm-opt -O2 --one-caller-inline-max-function-size=20 "$optimised" -o "$optimised"
fi
