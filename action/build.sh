#!/usr/bin/env bash
# Builds the action's own source into $BINARY.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

# The job may have set these for its own code.
unset GOOS GOARCH
GOWORK=off go build -mod=readonly -buildvcs=false -ldflags "-s -w -X main.version=$VERSION" -o "$BINARY" ./cmd/seatrial
