// Package manifest reads files of Kubernetes objects, each once. A broken document costs only itself.
package manifest

import (
	"fmt"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// MaxYAMLBytes is the size of the largest document that is parsed outside a worker.
const MaxYAMLBytes = 8 << 20

// Entry is an object in a file.
type Entry struct {
	*document.Manifest
	// File is its path in the repository, or empty; Line is where its document starts.
	File string
	Line int
	// Size measures a large CRD as compact JSON. It is nil for all else.
	Size func() int
}

// Object makes a new object of the entry.
func (e Entry) Object(namespace string) *model.Object {
	o := model.NewObject(e.Manifest, namespace, model.Origin{File: e.File, Line: e.Line})
	o.ThirdParty = e.File == ""
	return o
}

// File is what a file holds.
type File struct {
	Entries []Entry
	// Broken lists the documents that do not parse; Foreign, those that are no Kubernetes objects.
	Broken, Foreign []model.Problem
	// Encrypted is set when a document is encrypted whole, so that not even its kind is known.
	Encrypted bool
}

// Reader remembers the files that it has read.
type Reader struct{ files memo.Map[key, *File] }

type key struct {
	file  *tree.File
	whole bool
}

// Read reads a file that exists. With whole, CRDs keep their schemas.
func (r *Reader) Read(t *tree.Tree, name string, whole bool) *File {
	return r.files.Must(key{t.File(name), whole}, func() *File {
		f, origin := &File{}, t.Origin(name)
		problem := func(line int, format string, args ...any) model.Problem {
			return model.Problem{Kind: model.Syntax, Message: fmt.Sprintf(format, args...), Place: model.Place{File: origin, Line: line}}
		}
		data, err := t.Text(name)
		if err != nil {
			f.Broken = append(f.Broken, problem(1, "%s %v", name, err))
		}
		for _, text := range document.Split(data) {
			if len(text.Data) > MaxYAMLBytes {
				f.Broken = append(f.Broken, problem(text.FirstLine(), "%s holds a document larger than the limit of %d MiB", name, MaxYAMLBytes>>20))
				continue
			}
			manifests, err := text.Manifests(document.Text.Decode, whole)
			if err != nil {
				f.Broken = append(f.Broken, problem(document.LineOf(err), "%s does not parse: %v", name, err))
			}
			for _, m := range manifests {
				switch kind := m.Body.Str("kind"); {
				case len(m.Body) == 0:
				case m.Body.Get("sops", "mac") != nil && (kind == "" || document.IsUnknown(kind)):
					f.Encrypted = true
				case kind == "" || m.Body.Str("apiVersion") == "" || m.Body.Str("metadata", "name")+m.Body.Str("metadata", "generateName") == "":
					foreign := problem(text.FirstLine(), "%s holds a document that lacks apiVersion, kind or metadata.name", name)
					foreign.Hint = "add what it lacks or, if it is no Kubernetes object, keep it out of the build"
					f.Foreign = append(f.Foreign, foreign)
				default:
					f.Entries = append(f.Entries, Entry{m, origin, text.Line, text.Sizer()})
				}
			}
		}
		return f
	})
}
