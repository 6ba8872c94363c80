# shellcheck shell=bash disable=SC2034
# For the packaging scripts, which source it: their messages, their tools, and targets that rustup cannot give.

# Where the scripts install the tools that they pin, so that the user's own are left alone.
tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/shisan
# That of CentOS 7, and the oldest that Rust supports.
oldest_glibc=2.17

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

need() {
  command -v "$1" >/dev/null || fail "$1 is missing: $2"
}

package_version() {
  sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml
}

has_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Lets `cargo -Zbuild-std` compile the standard library from its source.
use_std_source() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/src/rust/library" ] || rustup component add rust-src ||
    fail "Rust's source is missing: run 'rustup component add rust-src', or .ci/install"
  export RUSTC_BOOTSTRAP=1
}

# Starts a section of the licence notices, as tools/about/notices.hbs does.
notice_heading() {
  printf '\n%s\n%s\n' "================================================================================" "$1"
}
