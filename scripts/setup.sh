# Sourced by the other scripts: goes to the repository's root, and installs what is missing.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Where `lint` keeps the Lua tools.
# shellcheck disable=SC2034
tools=${XDG_CACHE_HOME:-$HOME/.cache}/gloaming/tools-1

# Installs those of the named Debian packages that are not there yet.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    [ "$(uname)" != Linux ] || echo "No apt-get here: make sure you have your system's equivalents of: $*" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# A C++ compiler for Luau, and what a window loads when it opens.
need_packages build-essential libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libvulkan1 mesa-vulkan-drivers

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
if ! command -v cargo >/dev/null; then
  need_packages ca-certificates curl
  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
fi
