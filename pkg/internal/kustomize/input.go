package kustomize

import (
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/manifest"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

var foldedScalar = regexp.MustCompile(`\s>[-+\d]*[ \t]*(#.*)?\r?\n`)

// asKustomizeReads returns a file's objects with the changes that kustomize makes even when it
// transforms nothing. They depend on how a value is written, which decoding loses: annotations
// become their text, and a folded scalar gains a line break before each line that is indented further.
func asKustomizeReads(file *manifest.File, data []byte) []manifest.Entry {
	entries, texts := slices.Clone(file.Entries), map[int]document.Text{}
	for _, text := range document.Split(data) {
		texts[text.Line] = text
	}
	for i, entry := range entries {
		text := texts[entry.Line].Data
		if entry.Schema != nil {
			text = document.WithoutSchemas(entry.Schema.Text())
		}
		if !hasOddAnnotations(entry.Body) && !foldedScalar.Match(text) {
			continue
		}
		// The items of a List share their text, and kustomize decodes them as well.
		if body := reread(text); body != nil && body["kind"] == entry.Body["kind"] && body["items"] == nil {
			entries[i].Manifest = &document.Manifest{Body: body, Schema: entry.Schema}
		}
	}
	return entries
}

func hasOddAnnotations(body document.Map) bool {
	annotations, present := body.Map("metadata")["annotations"]
	for _, value := range document.AsMap(annotations) {
		text, isString := value.(string)
		if _, err := time.Parse(time.RFC3339, text); !isString || err == nil {
			return true
		}
	}
	return present && len(document.AsMap(annotations)) == 0
}

// reread returns nil if kustomize's reader fails.
func reread(text []byte) (body document.Map) {
	nodes, err := kio.FromBytes(text)
	if err != nil || len(nodes) != 1 || nodes[0].SetAnnotations(nodes[0].GetAnnotations()) != nil {
		return nil
	}
	data, err := nodes[0].MarshalJSON()
	if err != nil || json.Unmarshal(data, &body) != nil {
		return nil
	}
	return body
}

// isLocal reports whether kustomize leaves an object out of its output.
func isLocal(entry manifest.Entry) bool {
	value := entry.Body.Get("metadata", "annotations", konfig.IgnoredByKustomizeAnnotation)
	return value != nil && value != "false"
}

// nameless picks, of a file's foreign documents, those that are Kubernetes objects but for a name.
func nameless(file *manifest.File, data []byte) (problems []model.Problem) {
	for _, text := range document.Split(data) {
		i := slices.IndexFunc(file.Foreign, func(p model.Problem) bool { return p.Place.Line == text.FirstLine() })
		if i < 0 {
			continue
		}
		value, _ := text.Decode()
		body := document.AsMap(value)
		if _, has := body["metadata"]; has && body.Str("apiVersion") != "" && body.Str("kind") != "" && body.Get("metadata", "name") == nil {
			problems = append(problems, file.Foreign[i])
		}
	}
	return problems
}
