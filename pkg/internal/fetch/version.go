package fetch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// pick chooses as Flux does: the exact string, else the highest version in the range.
// It tolerates a "v" that only one side has.
func pick(versions []string, want string) (string, bool) {
	bare := strings.TrimPrefix(want, "v")
	for _, exact := range []string{want, bare, "v" + bare} {
		if want != "" && slices.Contains(versions, exact) {
			return exact, true
		}
	}
	return highest(versions, want)
}

func highest(versions []string, constraint string) (string, bool) {
	wanted, err := semver.NewConstraint(cmp.Or(constraint, "*"))
	if err != nil {
		return "", false
	}
	var best *semver.Version
	for _, text := range versions {
		version, err := semver.NewVersion(text)
		if err != nil || !wanted.Check(version) {
			continue
		}
		// Versions that differ only in build metadata tie; the text keeps the choice repeatable.
		if best == nil || cmp.Or(version.Compare(best), cmp.Compare(text, best.Original())) > 0 {
			best = version
		}
	}
	if best == nil {
		return "", false
	}
	return best.Original(), true
}

// isVersion tells one full version from a range such as "1.2" or a tag such as "latest".
func isVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

func isRange(text string) bool {
	_, err := semver.NewConstraint(text)
	return err == nil && !isVersion(text)
}

// versionOfTag undoes Helm's spelling of "+", which an OCI tag cannot hold.
func versionOfTag(tag string) string {
	if version := strings.ReplaceAll(tag, "_", "+"); isVersion(version) {
		return version
	}
	return tag
}

func tagOfVersion(version string) string { return strings.ReplaceAll(version, "+", "_") }
