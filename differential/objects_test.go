//go:build differential

package differential

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

type object = map[string]any

// documents splits a stream with Kubernetes' reader, so that none of seatrial's parsing is trusted.
func documents(t *testing.T, stream []byte) (texts [][]byte) {
	t.Helper()
	reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(stream)))
	for {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return texts
		}
		require.NoError(t, err)
		texts = append(texts, text)
	}
}

// decode returns the objects that a stream would apply. Integers keep all their digits.
func decode(t *testing.T, stream []byte) (objects []object) {
	t.Helper()
	for _, text := range documents(t, stream) {
		var o object
		require.NoError(t, yaml.Unmarshal(text, &o))
		if items, isList := o["items"].([]any); isList && strings.HasSuffix(str(o, "kind"), "List") {
			for _, item := range items {
				objects = append(objects, item.(object))
			}
		} else if len(o) > 0 {
			objects = append(objects, o)
		}
	}
	return objects
}

func get(o object, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	return value
}

func str(o object, path ...string) string {
	text, _ := get(o, path...).(string)
	return text
}

func mapping(o object, path ...string) object {
	entries, _ := get(o, path...).(object)
	return entries
}

func list(o object, path ...string) []any {
	items, _ := get(o, path...).([]any)
	return items
}

func id(o object) string {
	return str(o, "kind") + "/" + str(o, "metadata", "namespace") + "/" + cmp.Or(str(o, "metadata", "name"), str(o, "metadata", "generateName"))
}

// byID keeps each copy of an object that occurs more than once.
func byID(objects []object) object {
	keyed := object{}
	for _, o := range objects {
		key := str(o, "apiVersion") + " " + id(o)
		for keyed[key] != nil {
			key += " again"
		}
		keyed[key] = o
	}
	return keyed
}

// absent is the value of a key that a mapping lacks, which is not the same as null.
type absent struct{}

type difference struct {
	path      string
	want, got any
}

func (d difference) String() string {
	show := func(value any) string {
		if value == (absent{}) {
			return "nothing"
		}
		text, _ := json.Marshal(value)
		return fmt.Sprintf("%.300s", text)
	}
	return fmt.Sprintf("%s: want %s, got %s", d.path, show(d.want), show(d.got))
}

// compare lists where two sets of objects differ. The order of objects does not count; all else does.
func compare(want, got []object) []difference { return differences("", byID(want), byID(got)) }

func differences(path string, want, got any) (found []difference) {
	switch w := want.(type) {
	case object:
		if g, ok := got.(object); ok {
			both := maps.Clone(w)
			maps.Copy(both, g)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				found = append(found, differences(path+"["+key+"]", entry(w, key), entry(g, key))...)
			}
			return found
		}
	case []any:
		if g, ok := got.([]any); ok && len(g) == len(w) {
			for i := range w {
				found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), w[i], g[i])...)
			}
			return found
		}
	}
	if reflect.DeepEqual(want, got) {
		return nil
	}
	return []difference{{path, want, got}}
}

func entry(o object, key string) any {
	if value, ok := o[key]; ok {
		return value
	}
	return absent{}
}

// maskSecrets hides the values of Secrets as seatrial does, and counts them. Their keys are still compared.
func maskSecrets(objects []object) (masked int) {
	for _, o := range objects {
		if o["apiVersion"] != "v1" || o["kind"] != "Secret" {
			continue
		}
		for _, entries := range []object{mapping(o, "data"), mapping(o, "stringData")} {
			for key := range entries {
				entries[key] = "********"
				masked++
			}
		}
	}
	return masked
}

func TestCompareSeesPlantedDifferences(t *testing.T) {
	const (
		pod    = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {args: [p, q], port: 80, big: 9007199254740993, unset: null}}\n"
		secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: dmFsdWU=}}\n"
		stream = pod + "---\n" + secret
	)
	read := func(text string) []object {
		objects := decode(t, []byte(text))
		maskSecrets(objects)
		return objects
	}
	assert.Empty(t, compare(read(stream), read(secret+"---\n"+pod)))
	for name, planted := range map[string]string{
		"value":           strings.Replace(stream, "80", "81", 1),
		"type":            strings.Replace(stream, "80", `"80"`, 1),
		"last digit":      strings.Replace(stream, "993", "992", 1),
		"order of a list": strings.Replace(stream, "p, q", "q, p", 1),
		"null":            strings.Replace(stream, ", unset: null", "", 1),
		"Secret's key":    strings.Replace(stream, "key:", "other:", 1),
		"missing object":  pod,
		"repeated object": stream + "---\n" + pod,
	} {
		assert.NotEmpty(t, compare(read(stream), read(planted)), name)
		assert.NotEmpty(t, compare(read(planted), read(stream)), name)
	}
}
