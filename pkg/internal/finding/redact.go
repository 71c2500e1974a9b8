package finding

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// minSecret is the length below which masking a value would mask common words, and so reveal it.
const minSecret = 6

// Redactor returns a function that masks URL credentials, and the values that units take from
// Secrets, wherever substitution or a template has carried them.
func Redactor(clusters []*model.Cluster) func(string) string {
	secrets := map[string]bool{}
	for _, c := range clusters {
		for _, unit := range c.Units {
			for _, secret := range unit.Secrets {
				if secret = strings.TrimSpace(secret); len(secret) >= minSecret && !document.IsUnknown(secret) {
					secrets[secret], secrets[base64.StdEncoding.EncodeToString([]byte(secret))] = true, true
				}
			}
		}
	}
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		pairs = append(pairs, secret, model.Masked)
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string { return fetch.Redact(replacer.Replace(text)) }
}
