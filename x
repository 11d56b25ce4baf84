#!/usr/bin/env bash
# Builds, serves and tests fewgenes. Missing tools are installed into .toolchain/.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=tools/toolchain.sh
source tools/toolchain.sh

usage() {
  cat <<'END'
Usage: ./x COMMAND

  serve [--debug] [--port N]   build the site and serve it at http://localhost:8080
  build [--debug]              build the site into dist/ (--debug builds sooner and runs slower)
  dist                         build the site, and pack it with its licences into bundle/
  test [STAGE...]              run every check, or some of: lint native package wasm e2e
  lint                         check formatting, lints and types
  format                       format every source file
  bench [OPTION...] [JOB...]   time the engine and the page; see docs/performance.md
  exec COMMAND...              run a command with the pinned toolchain
END
}

WASM=(--target wasm32-unknown-unknown --no-default-features)
THREADS=(--config .cargo/threads.toml)
SCRIPTS=(x .ci/run tools/*.sh)

step() {
  printf '\n[%d s] %s\n' "$SECONDS" "$*" >&2
  "$@"
}

site() {
  local command=$1 profile=--release=true
  shift
  if [[ ${1-} == --debug ]]; then
    profile=--release=false
    shift
  fi
  # Trunk is kept offline, so that it fetches no tools of its own, and it keeps cargo offline too.
  cargo fetch --locked
  trunk "$command" "$profile" "$@"
}

format() {
  need_checkers
  cargo fmt
  npx biome check --write
  ruff format
}

test_lint() {
  need_checkers
  step cargo fmt --check
  step npx biome ci --error-on-warnings
  step npx tsc --project www
  step npx tsc --project www/tsconfig.workers.json
  step npx tsc --project benches
  step ruff format --check
  step ruff check
  step mypy
  step shellcheck --external-sources "${SCRIPTS[@]}"
  step cargo clippy --locked --all-targets -- -D warnings
  step cargo clippy "${WASM[@]}" --features app -- -D warnings
  RUSTC_BOOTSTRAP=1 step cargo clippy "${THREADS[@]}" "${WASM[@]}" --features worker,cli \
    --bin worker --test web --example speed -- -D warnings
}

test_native() {
  step cargo test --locked
}

# `cargo install` sees only the package, so that must hold every file that the compiler read.
test_package() {
  step cargo build --locked
  step cargo package --locked --allow-dirty --no-verify --quiet
  local packed file
  packed=$(cargo package --locked --allow-dirty --list --quiet)
  while read -r file; do
    grep -qF "/$file" target/debug/fewgenes.d || continue
    grep -qxF "$file" <<<"$packed" || fail "$file is missing from \"include\" in Cargo.toml."
  done < <(find src www docs tests tools benches -type f)
  [[ -z $(find target/package -name '*.crate' -size +10240k) ]] || fail "The package is over 10 MB."
}

in_browser() {
  wasm-pack test --headless --chrome --mode no-install . --test web "$@"
}

test_wasm() {
  need_browser
  NATIVE_DIGESTS=$(cargo test --locked --quiet --test web -- --ignored --nocapture | grep '^digest ')
  export NATIVE_DIGESTS
  step in_browser
  RUSTC_BOOTSTRAP=1 step in_browser "${THREADS[@]}"
}

test_e2e() {
  need_checkers
  need_browser
  need_firefox
  need_webkit
  step site build
  # The tests compare the page's results with the command line's.
  step cargo build --locked
  step node --test --test-concurrency=1 tests/e2e/*.test.js
  # These files test what differs between browsers. The others test logic that is the same in all.
  TEST_BROWSER=firefox step node --test --test-concurrency=1 \
    tests/e2e/{access,clusters,files,filters,hosting,layout,loading,privacy,resilience,signature,use}.test.js
  step xvfb-run --auto-servernum node --test tests/e2e/webkit/*.test.js
}

run_tests() {
  (($#)) || set -- lint native package wasm e2e
  for stage; do
    declare -F "test_$stage" >/dev/null || fail "There is no test stage \"$stage\"; see ./x help."
    "test_$stage"
  done
  echo "Passed in $SECONDS s: $*"
}

bench() {
  need_checkers
  need_browser
  type -P time >/dev/null || install_if_root time
  type -P time >/dev/null || fail "The benchmark needs GNU time. On Debian: sudo apt-get install time"
  if [[ " $* " == *" --peers "* ]]; then
    conda_program >/dev/null || fail "--peers needs micromamba, mamba or conda, to install R and Python."
    conda_environment peers benches/peers/environment.yml
  fi
  step cargo build --release --example speed --bin fewgenes
  step tools/build-threaded.sh release target/bench/module examples/speed --features worker,cli --example speed
  step site build
  step node benches/main.js "$@"
}

command=${1-help}
shift || true
case $command in
  serve | build) need_toolchain; site "$command" "$@" ;;
  dist) need_toolchain; site build; tools/bundle.sh dist bundle ;;
  test) need_toolchain; run_tests "$@" ;;
  lint) need_toolchain; test_lint ;;
  format | bench) need_toolchain; "$command" "$@" ;;
  exec) need_toolchain; exec "$@" ;;
  help | -h | --help) usage ;;
  *) usage >&2 && exit 2 ;;
esac
