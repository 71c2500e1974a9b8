package render

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// readCRDs adds what crds/ holds to the result, and returns the APIs that it serves.
func (r *release) readCRDs(result *Result) (served []string) {
	for _, p := range r.parts {
		for _, file := range p.chart.Files {
			if r.SkipCRDs || !strings.HasPrefix(file.Name, "crds/") || !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file.Name)) {
				continue
			}
			output := Output{File: p.prefix + file.Name, FromCRDs: true, Values: p.path}
			var faults []error
			output.Documents, faults = r.decode(file.Data)
			for _, fault := range faults {
				result.Failures = append(result.Failures, Failure{
					Kind: model.Syntax, Message: fault.Error(), Stack: []model.Place{{File: output.File, Line: document.LineOf(fault)}},
				})
			}
			for _, doc := range output.Documents {
				if crd := model.NewObject(doc.Manifest, "", model.Origin{}).CRD; crd != nil {
					for _, version := range crd.Served {
						served = append(served, crd.Group+"/"+version, crd.Group+"/"+version+"/"+crd.Kind)
					}
				}
			}
			result.Outputs = append(result.Outputs, output)
		}
	}
	return served
}

func (r *release) readOutputs(outputs map[string]string, result *Result) {
	for _, p := range r.parts {
		for _, s := range p.sources {
			name := path.Join(p.instance.ChartFullPath(), s.name)
			text := []byte(outputs[name])
			if len(bytes.TrimSpace(text)) == 0 || strings.HasSuffix(name, "NOTES.txt") {
				continue
			}
			output := Output{Template: name, File: s.file, Values: p.path, Checksum: crc32.ChecksumIEEE(text)}
			var faults []error
			output.Documents, faults = r.decode(text)
			for _, fault := range faults {
				result.Failures = append(result.Failures, Failure{
					Kind: model.Template, Message: "its output is not valid: " + fault.Error(), Template: name,
					Stack: []model.Place{{File: s.file}}, OutputLine: document.LineOf(fault), LookedUp: watching.lookedUp[name],
				})
			}
			if slices.ContainsFunc(output.Documents, func(d Document) bool { return d.Manifest.Body.Get("spec", "template", "spec") != nil }) {
				output.Tolerations = p.tolerationsKey(s)
			}
			result.Outputs = append(result.Outputs, output)
		}
	}
}

// crds remembers decoded CRDs, which are large and the same in most renders.
var (
	crds    = map[uint64][]*document.Manifest{}
	crdSeed = maphash.MakeSeed()
)

func (r *release) decode(output []byte) (documents []Document, faults []error) {
	for _, text := range document.Split(output) {
		// Helm trims each document, and ends it with a newline.
		trimmed := bytes.TrimLeftFunc(text.Data, unicode.IsSpace)
		text.Line += bytes.Count(text.Data[:len(text.Data)-len(trimmed)], []byte("\n"))
		if end := len(bytes.TrimRightFunc(trimmed, unicode.IsSpace)); bytes.HasPrefix(trimmed[end:], []byte("\n")) {
			text.Data = trimmed[:end+1]
		} else {
			text.Data = append(trimmed[:end:end], '\n')
		}
		manifests, err := r.manifests(text)
		for _, manifest := range manifests {
			if manifest.Body.Str("kind") == "" || manifest.Body.Str("apiVersion") == "" {
				if len(manifest.Body) > 0 {
					err = &document.Error{Line: text.FirstLine(), Message: "a document lacks apiVersion or kind"}
				}
				continue
			}
			doc := Document{Manifest: manifest, Line: text.Line}
			if size := text.Sizer(); size != nil && r.MeasureCRDs {
				doc.Bytes = size()
			}
			documents = append(documents, doc)
		}
		if err != nil {
			faults = append(faults, err)
		}
	}
	return documents, faults
}

func (r *release) manifests(text document.Text) ([]*document.Manifest, error) {
	if r.Whole || !text.IsCRD() {
		return text.Manifests(document.Text.DecodeAsHelm, r.Whole)
	}
	sum := maphash.Bytes(crdSeed, text.Data)
	if known, ok := crds[sum]; ok {
		return known, nil
	}
	manifests, err := text.Manifests(document.Text.DecodeAsHelm, false)
	if err == nil {
		if len(crds) > 1000 {
			clear(crds)
		}
		crds[sum] = manifests
	}
	return manifests, err
}

// tolerationsKey finds the value for a template's tolerations: the one it names, or the chart's only one.
func (p part) tolerationsKey(s *source) document.Path {
	var all, named [][]string
	for _, keys := range p.keyPaths() {
		if keys[len(keys)-1] == "tolerations" && keys[0] != "global" {
			all = append(all, keys)
			if bytes.Contains(s.text, []byte(".Values."+strings.Join(keys, "."))) {
				named = append(named, keys)
			}
		}
	}
	for _, candidates := range [][][]string{named, all} {
		if len(candidates) == 1 {
			return p.path.With(document.Keys(candidates[0]...)...)
		}
	}
	return nil
}

func compareUnset(a, b model.Unset) int {
	return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, cmp.Compare(a.Key, b.Key))
}
