# Sourced by the shell scripts here: where things are.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SPANCC_BUILD_DIR:-$root/build}
# Downloads stay outside the checkout, so that every clone shares them.
downloads=${SPANCC_DOWNLOADS:-${XDG_CACHE_HOME:-$HOME/.cache}/spancc-dev}
export SPANCC_DOWNLOADS=$downloads SPANCC_BUILD_DIR=$build

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# The built compiler looks here last, so it finds the older ptxas with no variable set.
link_toolkits() {
  mkdir -p "$build/lib/spancc"
  ln -sfn "$downloads/toolkits" "$build/lib/spancc/toolkits"
}
