package kube

import (
	"cmp"
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// Plain writes a version as major.minor.patch, or returns "" if it is none.
func Plain(version string) string {
	v, err := semver.NewVersion(version)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch())
}

// Before reports whether both are versions and a is the older.
func Before(a, b string) bool {
	older, errA := semver.NewVersion(a)
	newer, errB := semver.NewVersion(b)
	return errA == nil && errB == nil && older.LessThan(newer)
}

// Satisfies reports whether a version is the wanted one or in the wanted range, as Helm and Flux
// judge it. Wanting nothing is wanting any.
func Satisfies(version, wanted string) bool {
	if version == wanted {
		return true
	}
	v, errV := semver.NewVersion(version)
	constraint, errC := semver.NewConstraint(cmp.Or(wanted, "*"))
	return errV == nil && errC == nil && constraint.Check(v)
}
