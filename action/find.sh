#!/usr/bin/env bash
# Decides where the binary comes from: the binary input, the release for the action's ref, or a build.
# Outputs binary, and for a build also build-key, version and go-mod.
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

if [[ -n $INPUT_BINARY ]]; then
  binary=$(type -P -- "$INPUT_BINARY") || fail "the binary input names no executable file"
  # Later steps run in another directory.
  output binary "$(cd -- "$(dirname -- "$binary")" && pwd)/$(basename -- "$binary")"
  exit
fi

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

case $RUNNER_OS in
  macOS) os=darwin program=seatrial ;;
  Windows) os=windows program=seatrial.exe ;;
  *) os=linux program=seatrial ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch=$RUNNER_ARCH ;;
esac

bin=$RUNNER_TEMP/seatrial/bin
mkdir -p "$bin"
output binary "$bin/$program"

get() {
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --max-time 300 --output "$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$1"
}

# Returns 1 if there is no release to be had. A release that fails its checksum ends the run instead:
# someone should look at that, and a quiet build would hide it.
download() {
  local archive=seatrial_${version}_${os}_$arch.tar.gz want got
  cd "$(mktemp -d "$RUNNER_TEMP/seatrial/download.XXXXXX")" || return 1
  get checksums.txt || return 1
  want=$(awk -v name="$archive" '$2 == name { print $1 }' checksums.txt)
  [[ -n $want ]] || return 1
  get "$archive" || return 1
  got=$("${sha256[@]}" <"$archive")
  [[ ${got%% *} == "$want" ]] || fail "$archive does not match its checksum in the release"
  tar -xzf "$archive" "$program" && mv -f "$program" "$bin/$program"
}

version=dev
if [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  version=${ACTION_REF#v}
  if download; then
    exit
  fi
  echo "No release of $ACTION_REF could be had for $os/$arch; using a build from source."
elif [[ $ACTION_REF =~ ^[0-9A-Za-z._-]+$ ]]; then
  version=$ACTION_REF
fi

# The key is the content, since a branch moves and hashFiles cannot see outside the workspace.
cd "$GITHUB_ACTION_PATH"
digest=$(find . \( -path './.*' -o -path ./bin -o -path ./dist \) -prune -o -type f -print0 |
  LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | "${sha256[@]}")
output build-key "seatrial-binary-$os-$arch-$version-${digest%% *}"
output version "$version"
output go-mod "$GITHUB_ACTION_PATH/go.mod"
