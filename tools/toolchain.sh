# shellcheck shell=bash
# Finds or installs the tools that ./x needs. Only the test browsers go outside .toolchain/.

TOOLCHAIN=$PWD/.toolchain
export PATH="$TOOLCHAIN/cargo/bin:$TOOLCHAIN/env/bin:$TOOLCHAIN/checkers/bin:$PATH"
# Seconds. The runner's default of 20 is too short for a whole study on a busy machine.
export WASM_BINDGEN_TEST_TIMEOUT=600

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$*" >&2
  exit 1
}

conda_program() {
  for program in micromamba mamba conda; do
    has "$program" && echo "$program" && return
  done
  return 1
}

# Makes the environment .toolchain/NAME from FILE, again whenever its packages change.
conda_environment() {
  local prefix=$TOOLCHAIN/$1 file=$2 from_pip
  [[ $(grep '^ ' "$file") == "$(grep -s '^ ' "$prefix/made-from.yml")" ]] && return
  rm -rf "$prefix"
  # Not `env create`: Miniconda stops at the terms of its default channels before it reads the file.
  sed -n 's/^  - \(.*[^:]\)$/\1/p' "$file" |
    xargs "$(conda_program)" create --yes --prefix "$prefix" --override-channels --channel conda-forge
  from_pip=$(sed -n 's/^      - //p' "$file")
  [[ -z $from_pip ]] || xargs "$prefix/bin/python" -m pip install <<<"$from_pip"
  cp "$file" "$prefix/made-from.yml"
}

pinned() { sed -n "s/^ *- $1=//p" environment.yml; }

# Unoptimised, because these tools then compile in far less time than they would ever save.
cargo_tool() {
  local program=$1 crate=$2 version=$3
  [[ $("$program" --version 2>/dev/null) == *" $version"* ]] && return
  cargo install "$crate" --version "$version" --locked --debug --root "$TOOLCHAIN/cargo"
}

rustup_toolchain() {
  RUSTUP_TOOLCHAIN=$(pinned rust)
  export RUSTUP_TOOLCHAIN RUSTUP_HOME=$TOOLCHAIN/rustup
  if [[ ! -d $RUSTUP_HOME/toolchains ]] || ! rustup which rustc &>/dev/null; then
    rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal \
      --component rust-src,clippy,rustfmt --target wasm32-unknown-unknown
  fi
  cargo_tool trunk trunk "$(pinned trunk)"
  cargo_tool wasm-pack wasm-pack "$(pinned wasm-pack)"
  has wasm-opt || fail "wasm-opt is missing. Install the package binaryen, version $(pinned binaryen) or later."
}

need_toolchain() {
  has cc || fail "Rust needs a linker, cc. Install gcc (Debian: build-essential; macOS: xcode-select --install)."
  if conda_program >/dev/null; then
    conda_environment env environment.yml
  elif has rustup; then
    rustup_toolchain
  else
    fail "Install micromamba (or mamba, conda or rustup), which ./x uses to fetch the Rust toolchain."
  fi
  cargo_tool wasm-bindgen wasm-bindgen-cli "$(sed -n 's/^wasm-bindgen = .*"=\([0-9.]*\)".*/\1/p' Cargo.toml)"
}

need_checkers() {
  if conda_program >/dev/null; then
    conda_environment checkers tests/environment.yml
  fi
  for program in node npm shellcheck ruff mypy; do
    has "$program" || fail "$program is missing. Install it, or install micromamba and ./x will fetch it."
  done
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

find_browser() {
  for program in "${CHROME-}" google-chrome chromium chromium-browser; do
    CHROME=$(command -v "$program") && export CHROME && has chromedriver && return
  done
  return 1
}

install_if_root() {
  [[ $EUID == 0 ]] && has apt-get || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

need_browser() {
  find_browser && return
  install_if_root chromium chromium-driver
  find_browser || fail "The tests need Chrome or Chromium, on PATH or named by \$CHROME, and chromedriver on PATH.
On Debian: sudo apt-get install chromium chromium-driver"
}

need_firefox() {
  if [[ -z ${FIREFOX-} ]] && conda_program >/dev/null; then
    conda_environment firefox tests/firefox.yml
    FIREFOX=$TOOLCHAIN/firefox/bin/firefox
  fi
  FIREFOX=$(command -v "${FIREFOX:-firefox}") ||
    fail "The tests need Firefox, on PATH or named by \$FIREFOX. Install it, or install micromamba and ./x will fetch it."
  export FIREFOX
}

find_webkit() { has WebKitWebDriver && has xvfb-run && has xauth; }

need_webkit() {
  find_webkit || install_if_root webkit2gtk-driver xvfb xauth
  find_webkit || fail "The tests need WebKitWebDriver and xvfb-run on PATH.
On Debian: sudo apt-get install webkit2gtk-driver xvfb xauth"
}
