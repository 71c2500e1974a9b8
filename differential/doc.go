// Package differential checks that seatrial renders the same objects as helm template and flux build.
// Its tests are behind the build tag "differential"; docs/differential.md has the method.
package differential
