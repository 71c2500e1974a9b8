package render

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"helm.sh/helm/v3/pkg/chartutil"
)

// varying replaces the functions whose results vary, so that a render can be cached and compared,
// and no time goes into making keys.
var varying = func() map[string]string {
	calls := map[string]string{}
	for method, functions := range map[string][]string{
		"Letters": {"randAlpha", "randAlphaNum", "randAscii"}, "Digits": {"randNumeric"}, "Bytes": {"randBytes"},
		"Int": {"randInt"}, "UUID": {"uuidv4"}, "Now": {"now"},
		"Opaque": {"genPrivateKey", "htpasswd", "bcrypt", "derivePassword", "encryptAES"}, "Same": {"shuffle"},
		"Certificate": {
			"genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert",
			"genSignedCertWithKey", "buildCustomCert",
		},
	} {
		for _, function := range functions {
			calls[function] = probeCall + method
		}
	}
	return calls
}()

// standIns adds those whose order is Go's map order, and one that copies a chart's files a byte at a time.
var standIns = func() map[string]string {
	calls := map[string]string{"keys": probeCall + "Keys", "values": probeCall + "Values", "deepCopy": probeCall + "Copy", "mustDeepCopy": probeCall + "Copy"}
	maps.Copy(calls, varying)
	return calls
}()

// mayCallStandIn spares parsing most templates of subcharts.
func mayCallStandIn(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("{{"))
		if !found {
			return false
		}
		var code []byte
		code, text, _ = bytes.Cut(rest, []byte("}}"))
		for word := range bytes.FieldsFuncSeq(code, func(r rune) bool { return r <= ' ' || r == '(' || r == ')' || r == '|' || r == '.' }) {
			if standIns[string(word)] != "" {
				return true
			}
		}
	}
}

// text varies with the template, the revision and the calls before it in the template.
func (p *probe) text(alphabet string, length int) string {
	p.draws[p.template]++
	seed := fnv.New64()
	fmt.Fprint(seed, p.template, p.revision)
	random := rand.New(rand.NewPCG(seed.Sum64(), p.draws[p.template]))
	text := make([]byte, max(length, 0))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// Templates call these methods by name.

func (p *probe) Letters(length int) string { return p.text("bcdfghjklmnpqrstvwxz", length) }

func (p *probe) Digits(length int) string { return p.text("123456789", length) }

func (p *probe) Bytes(length int) string {
	return base64.StdEncoding.EncodeToString([]byte(p.Letters(length)))
}

func (p *probe) Int(low, high int) int { return min(low+p.revision-1, high-1) }

func (p *probe) UUID() string {
	hex := p.text("0123456789abcdef", 30)
	return fmt.Sprintf("%s-%s-4%s-8%s-%s", hex[:8], hex[8:12], hex[12:15], hex[15:18], hex[18:])
}

func (p *probe) Now() time.Time {
	return time.Date(2030, time.January, p.revision, p.revision, p.revision, p.revision, 0, time.UTC)
}

func (p *probe) Opaque(...any) string { return "generated" }

func (p *probe) Same(text string) string { return text }

type certificate struct{ Cert, Key string }

func (p *probe) Certificate(...any) certificate {
	return certificate{Cert: "generated certificate\n", Key: "generated key\n"}
}

func (p *probe) Keys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func (p *probe) Values(dict map[string]any) []any {
	values := []any{}
	for _, key := range p.Keys(dict) {
		values = append(values, dict[key])
	}
	return values
}

// Copy copies what a template can change, and shares the rest.
func (p *probe) Copy(value any) (any, error) {
	if value == nil {
		return nil, errors.New("deepCopy of nil")
	}
	return copyOf(value), nil
}

func copyOf(value any) any {
	switch v := value.(type) {
	case chartutil.Values:
		return chartutil.Values(copyOf(map[string]any(v)).(map[string]any))
	case map[string]any:
		copied := maps.Clone(v)
		for key, item := range copied {
			copied[key] = copyOf(item)
		}
		return copied
	case []any:
		copied := slices.Clone(v)
		for i, item := range copied {
			copied[i] = copyOf(item)
		}
		return copied
	}
	return value
}
