// Package kustomize builds kustomizations. A directory and a deployer's edits go in; objects come
// out, each with its file. What is missing or broken is reported and left out, and the rest is built.
package kustomize

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/manifest"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Builder makes each distinct build once.
type Builder struct {
	Pool      *sandbox.Pool
	Fetch     *fetch.Client
	Manifests *manifest.Reader
	// Whole keeps the schemas in CRDs.
	Whole    bool
	builds   memo.Map[buildKey, *Result]
	listings memo.Map[*tree.File, document.Map]
	reread   memo.Map[*manifest.File, []manifest.Entry]
	bases    memo.Map[fetch.Git, *tree.Tree]
}

// Request names what to build.
type Request struct {
	Tree *tree.Tree `json:"-"`
	// Dir is built from its kustomization file, or without one from all YAML below it, as Flux does.
	Dir string
	// Paths, if not nil, are the files and kustomizations to build in place of Dir.
	Paths []string
	// Edits are fields for the top kustomization: patches and components are appended, images
	// merged by name, and the others replaced.
	Edits document.Map
	// SkipMissingComponents and SkipForeign leave out, in silence, components in Edits that do not
	// exist and documents that are no Kubernetes objects, unless a kustomization lists them.
	SkipMissingComponents, SkipForeign bool
}

type buildKey struct {
	tree    *tree.Tree
	request string
}

// Result is a build. A problem with no file is in the Edits, at its Path, or of the build as a whole.
type Result struct {
	Entries  []manifest.Entry
	Problems []model.Problem
	// Unseen says why part of it could not be built.
	Unseen string
	// Listings are its kustomization files, and Files all files that it reads.
	Listings, Files []string
	// Patches are where its patches are, weakest first.
	Patches []model.Place
}

// Into puts the result in a unit. Problems without a file go below edits if they have a path, else at whole.
func (r *Result) Into(unit *model.Unit, edits, whole model.Place) {
	for _, problem := range r.Problems {
		switch {
		case problem.Place.File != "":
		case problem.Place.Path != nil:
			problem.Place = edits.With(problem.Place.Path...)
		default:
			problem.Place = whole
		}
		unit.Report(problem)
	}
	if r.Unseen != "" {
		unit.Degrade(report.Partial, r.Unseen)
	}
	unit.Listings, unit.Files = append(unit.Listings, r.Listings...), append(unit.Files, r.Files...)
	unit.Patches = append(unit.Patches, r.Patches...)
}

const maxFailed = 10

// Build builds a kustomization. The result is shared and must not be changed.
func (b *Builder) Build(ctx context.Context, req Request) *Result {
	key, _ := json.Marshal(req)
	return b.builds.Must(buildKey{req.Tree, string(key)}, func() *Result {
		// A kustomization that fails is left out of the next try, so that it costs only itself.
		for failed := map[string]model.Problem{}; ; {
			c := b.collect(ctx, req, true, b.Whole, failed)
			if c.touchesSchemas && !b.Whole {
				c = b.collect(ctx, req, true, true, failed)
			}
			if !c.transforms {
				c.Entries = c.inputs
				return c.Result
			}
			err := c.run(ctx)
			if err == nil {
				return c.Result
			}
			dir, problem := c.explain(err)
			if _, again := failed[dir]; again || dir == c.top || len(failed) == maxFailed {
				c.Problems = append(c.Problems, problem)
				return c.Result
			}
			failed[dir] = problem
		}
	})
}

// Reach lists the files that a build of dir reads, without building or fetching anything.
func (b *Builder) Reach(ctx context.Context, t *tree.Tree, dir string) []string {
	return b.survey(ctx, t, dir).Files
}

// Obstacles lists the broken kustomization files and references that keep Reach from going further.
func (b *Builder) Obstacles(ctx context.Context, t *tree.Tree, dir string) []model.Problem {
	return b.survey(ctx, t, dir).Problems
}

func (b *Builder) survey(ctx context.Context, t *tree.Tree, dir string) *Result {
	return b.builds.Must(buildKey{t, dir}, func() *Result {
		return b.collect(ctx, Request{Tree: t, Dir: dir}, false, b.Whole, nil).Result
	})
}

// Patch applies patches and images to objects, as a post-renderer does. An object that a patch
// deletes is nil in the result.
func (b *Builder) Patch(ctx context.Context, bodies []document.Map, edits document.Map) ([]document.Map, error) {
	var text []byte
	for i, body := range bodies {
		text = appendTagged(text, body, i)
	}
	listing, _ := json.Marshal(document.Merge(edits, document.Map{"resources": []any{"objects.yaml"}}))
	built, err := buildTask.Run(ctx, b.Pool, ".", sandbox.NewBundle(map[string][]byte{"objects.yaml": text, "kustomization.yaml": listing}))
	patched := make([]document.Map, len(bodies))
	for _, object := range built {
		if object.Input >= 0 && object.Input < len(patched) {
			patched[object.Input] = object.Body
		}
	}
	return patched, err
}

// appendTagged adds an object to a file, with an annotation that tells afterwards which one it was.
func appendTagged(text []byte, body document.Map, input int) []byte {
	tag := document.Map{"metadata": document.Map{"annotations": document.Map{inputAnnotation: strconv.Itoa(input)}}}
	data, _ := json.Marshal(document.Merge(body, tag))
	return append(append(append(text, "---\n"...), data...), '\n')
}

func (c *collector) run(ctx context.Context) error {
	for name, inputs := range c.resources {
		var text []byte
		for _, i := range inputs {
			text = appendTagged(text, c.inputs[i].Body, i)
		}
		c.files[name] = text
	}
	built, err := buildTask.Run(ctx, c.Pool, c.top, sandbox.NewBundle(c.files))
	for _, object := range built {
		entry := manifest.Entry{Manifest: &document.Manifest{Body: object.Body}}
		if object.Input >= 0 && object.Input < len(c.inputs) {
			input := c.inputs[object.Input]
			entry.File, entry.Line, entry.Schema, entry.Size = input.File, input.Line, input.Schema, input.Size
		}
		c.Entries = append(c.Entries, entry)
	}
	return err
}

var (
	failedDir    = regexp.MustCompile(`accumulation of path '/([^']*)'`)
	unknownField = regexp.MustCompile(`unknown field "([^"]+)`)
	patchFault   = regexp.MustCompile(`(?i)patch|operation|doc is missing`)
	wrapping     = regexp.MustCompile(`^(?s).*(accumulation of path '[^']*'|accumulating (resources|components)): "?`)
	// Kustomize quotes whole patches, objects and literals, which may hold secrets.
	quoted = regexp.MustCompile(`(?s)(\[patch: | with config: |\n|\{|map\[|: (literal sources|env source files)).*`)
)

// explain blames a failed build on the innermost kustomization that the error names.
func (c *collector) explain(err error) (dir string, _ model.Problem) {
	dir = c.top
	for _, match := range failedDir.FindAllStringSubmatch(err.Error(), -1) {
		dir = match[1]
	}
	message := quoted.ReplaceAllString(wrapping.ReplaceAllString(err.Error(), ""), "")
	if strings.Contains(err.Error(), "unable to parse SM or JSON patch") {
		message = "a patch is neither an object with kind and metadata.name nor a list of JSON patch operations"
	}
	problem := model.Problem{
		Kind: model.Build, Message: "kustomize fails: " + strings.TrimRight(strings.ReplaceAll(message, "/"+ownPrefix+"/", ""), ` :"`),
		Place: model.Place{File: c.listingOf[path.Clean(dir)]}, Excuse: c.Unseen,
	}
	if len(c.Problems) > 0 {
		problem.Excuse = cmp.Or(problem.Excuse, c.Problems[0].Message)
	}
	if field := unknownField.FindStringSubmatch(message); field != nil {
		problem.Message, problem.Place.Text = "kustomize has no field "+field[1], field[1]
	} else if patchFault.MatchString(message) {
		problem.Place.Text = "patches"
		// The deployer's patches are at fault if the kustomization has none.
		if dir == c.top && c.req.Edits["patches"] != nil && len(c.Patches) == 0 {
			problem.Place = model.Place{Path: document.Path{"patches"}}
		} else if len(c.Patches) == 1 && c.req.Edits["patches"] == nil {
			problem.Place = c.Patches[0]
		}
	}
	return dir, problem
}
