// Package spell finds the word that a misspelt one was meant to be.
package spell

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that is closest to word, however far, and their distance.
// Case, hyphens and underscores do not count. Of equals it returns the least.
func Nearest(word string, candidates []string) (nearest string, distance int) {
	distance = -1
	folded := fold(word)
	for _, candidate := range candidates {
		d := levenshtein.ComputeDistance(folded, fold(candidate))
		if candidate != word && (distance < 0 || d < distance || d == distance && candidate < nearest) {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}

// Typo returns the candidate that differs from word by no more than a slip of the hand, or "".
func Typo(word string, candidates []string) string {
	nearest, distance := Nearest(word, candidates)
	sorted := func(s string) []rune { return slices.Sorted(slices.Values([]rune(fold(s)))) }
	if swapped := distance == 2 && len(word) > 3 && slices.Equal(sorted(word), sorted(nearest)); !swapped && distance > min(len(word)/5, 2) {
		return ""
	}
	return nearest
}

var separators = strings.NewReplacer("-", "", "_", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }
