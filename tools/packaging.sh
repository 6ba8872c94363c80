# For the packaging scripts, which source it: their messages, and targets that rustup cannot give.

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

need() {
  command -v "$1" >/dev/null || fail "$1 is missing: $2"
}

has_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Lets `cargo -Zbuild-std` compile the standard library from its source.
use_std_source() {
  local library=lib/rustlib/src/rust/library version prefix source
  version=$(rustc --version | cut -d' ' -f2)
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/shisan/rust-src-$version
  source=$(rustc --print sysroot)/$library
  if [ -d "$source" ]; then
    :
  elif [ -d "$prefix/$library" ] || { command -v micromamba >/dev/null &&
    micromamba create -q -y -p "$prefix" -c conda-forge --no-deps "rust-src=$version"; }; then
    source=$prefix/$library
  else
    timeout 120 rustup component add rust-src ||
      fail "the source of Rust $version is missing: run 'rustup component add rust-src', or install micromamba"
  fi
  export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source
}
