# shellcheck shell=bash
# How the scripts talk to GitHub's runner. They keep to bash 3.2, which is what macOS has.
set -euo pipefail

output() {
  # A second line would set an output of its own.
  [[ $2 != *[$'\r\n']* ]] || fail "the value for $1 holds a line break"
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# Messages name an input and never quote it, so that no input can form a workflow command.
warn() {
  echo "::warning title=seatrial::$1"
}

fail() {
  echo "::error title=seatrial::$1"
  exit 2
}
