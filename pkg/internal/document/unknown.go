package document

import "strings"

// Unknown stands for a value that is not in the repository. Variables that nothing here defines
// stay as ${NAME}, so both look alike.
const Unknown = "${unknown}"

// IsUnknown reports whether text holds something that only the cluster knows.
func IsUnknown(text string) bool {
	return strings.Contains(text, "${") || strings.HasPrefix(text, "ENC[")
}

// HoldsUnknown reports whether any string in a value is unknown.
func HoldsUnknown(value any) (found bool) {
	Strings(value, nil, func(_ Path, text string) { found = found || IsUnknown(text) })
	return found
}
