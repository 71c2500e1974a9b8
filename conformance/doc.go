// Package conformance installs charts with real Helm on a real control plane
// and checks that seatrial's verdict on each equals what happened. Its tests
// are behind the build tag "conformance"; docs/conformance.md has the method.
package conformance
