package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/manifest"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

const (
	// ownPrefix is where the source is in the bundle; remote bases are beside it.
	ownPrefix = "source"
	// MaxListings bounds one build, in which a kustomization counts each time it is included.
	MaxListings = 5000
)

// collector follows a kustomization's references, and gathers what they lead to for a worker.
type collector struct {
	*Builder
	*Result
	ctx           context.Context //nolint:containedctx // it lives for one call
	req           Request
	online, whole bool

	// failed holds the kustomizations that an earlier try could not build.
	failed map[string]model.Problem

	top    string
	files  map[string][]byte
	inputs []manifest.Entry
	// resources maps each file of objects in the bundle to their numbers in inputs.
	resources map[string][]int
	listingOf map[string]string
	above     []string
	visits    int
	// transforms is set when the build is more than its inputs in a row.
	transforms, touchesSchemas bool
}

// folder is a directory of a tree that is mounted in the bundle.
type folder struct {
	tree        *tree.Tree
	mount, path string
}

// Kustomize's in-memory file system refuses other characters in a name.
var unusual = regexp.MustCompile(`[^\w./-]|\.\.`)

func escape(name string) string {
	return unusual.ReplaceAllStringFunc(name, func(s string) string { return fmt.Sprintf("_x%x_", s) })
}

func (f folder) inBundle(name string) string { return path.Join(f.mount, escape(name)) }

// reference names a path from within f, whatever links or mounts lie between.
func (f folder) reference(inBundle string) string {
	return strings.Repeat("../", 1+strings.Count(f.inBundle(f.path), "/")) + inBundle
}

// Listing returns the kustomization file of a directory, or "".
func Listing(t *tree.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if t.IsFile(path.Join(dir, name)) {
			return path.Join(dir, name)
		}
	}
	return ""
}

// IsListing reports whether a file is named as a kustomization file.
func IsListing(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

func (b *Builder) collect(ctx context.Context, req Request, online, whole bool, failed map[string]model.Problem) *collector {
	c := &collector{
		Builder: b, Result: &Result{}, ctx: ctx, req: req, online: online, whole: whole, failed: failed,
		files: map[string][]byte{}, resources: map[string][]int{}, listingOf: map[string]string{},
	}
	dir, _ := req.Tree.Resolve(req.Dir)
	top := folder{req.Tree, ownPrefix, dir}
	c.top = top.inBundle(dir)
	if req.Paths != nil {
		c.top, top.path = ownPrefix+"/.top", ".top"
	}
	if req.Paths == nil && Listing(req.Tree, dir) != "" {
		c.addListing(top, req.Edits)
		return c
	}
	paths := req.Paths
	if paths == nil {
		paths = c.scan(top)
	}
	resources := []any{}
	for _, name := range paths {
		if kept, ok := c.addResource(top, name, name, model.Place{}); ok {
			resources = append(resources, kept)
		}
	}
	c.finish(top, document.Map{"resources": resources}, req.Edits)
	return c
}

// scan lists what Flux takes from a directory that has no kustomization file.
func (c *collector) scan(f folder) (paths []string) {
	f.tree.Walk(f.path, func(name string, isDir bool, err error) bool {
		isResource := isDir && Listing(f.tree, name) != "" || !isDir && tree.IsYAML(name)
		if link := f.tree.Entry(name); err != nil && link != nil && (isResource || !errors.Is(err, tree.ErrNotExist)) {
			c.Problems = append(c.Problems, model.Problem{Kind: model.Build, Message: fmt.Sprintf("link %s %v", name, err), Place: model.Place{File: link.Origin}})
		} else if isResource {
			paths = append(paths, name)
		}
		return !isResource
	})
	return paths
}

func (c *collector) note(f folder, name string) string {
	origin := f.tree.Origin(name)
	if origin != "" {
		c.Files = append(c.Files, origin)
	}
	return origin
}

// addListing adds a directory's kustomization file and all that it refers to.
func (c *collector) addListing(f folder, edits document.Map) bool {
	name := Listing(f.tree, f.path)
	origin := c.note(f, name)
	fault := func(kind string, line int, format string, args ...any) bool {
		c.Problems = append(c.Problems, model.Problem{Kind: kind, Message: fmt.Sprintf(format, args...), Place: model.Place{File: origin, Line: line}})
		return false
	}
	if c.visits++; c.visits > MaxListings {
		return c.visits == MaxListings+1 && fault(model.Limit, 1, "the build includes more than the limit of %d kustomizations", MaxListings)
	}
	if problem, failed := c.failed[f.inBundle(f.path)]; failed {
		c.Problems = append(c.Problems, problem)
		return false
	}
	if slices.Contains(c.above, f.inBundle(f.path)) {
		return fault(model.Build, 1, "%s includes itself", name)
	}
	listing, err := c.listings.Get(f.tree.File(name), func() (document.Map, error) {
		text, err := f.tree.Text(name)
		if err != nil {
			return nil, err
		}
		return document.Values(text)
	})
	if err != nil {
		return fault(model.Syntax, document.LineOf(err), "%s does not parse: %v", name, err)
	}
	if origin != "" {
		c.Listings, c.listingOf[f.inBundle(f.path)] = append(c.Listings, origin), origin
	}
	c.above = append(c.above, f.inBundle(f.path))
	defer func() { c.above = c.above[:len(c.above)-1] }()
	listing = document.Merge(listing.Clone(), nil)
	c.follow(f, listing, model.Place{File: origin})
	c.finish(f, listing, edits)
	return true
}

func (c *collector) finish(f folder, listing, edits document.Map) {
	if edits != nil {
		edits = edits.Clone()
		c.follow(f, edits, model.Place{Path: document.Path{}})
		applyEdits(listing, edits)
	}
	if c.Unseen != "" || len(c.Problems) > 0 {
		c.tolerate(f, listing)
	}
	for field := range listing {
		c.transforms = c.transforms || !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources", "bases"}, field)
	}
	if len(listing.List("resources")) == 0 {
		listing["resources"] = []any{} // kustomize refuses a file with no field at all
	}
	data, _ := json.Marshal(listing)
	c.addFile(f.inBundle(path.Join(f.path, "kustomization.yaml")), data)
}

func (c *collector) addFile(inBundle string, data []byte) {
	c.files[inBundle] = data
	c.touchesSchemas = c.touchesSchemas || bytes.Contains(data, []byte("openAPIV3Schema"))
}

func applyEdits(listing, edits document.Map) {
	for field, value := range edits {
		switch field {
		case "patches", "components", "labels", "replicas", "patchesStrategicMerge", "patchesJson6902":
			listing[field] = append(listing.List(field), edits.List(field)...)
		case "images":
			for _, image := range edits.Maps(field) {
				images := listing.List(field)
				i := slices.IndexFunc(listing.Maps(field), func(own document.Map) bool { return own["name"] == image["name"] })
				if i < 0 {
					listing[field] = append(images, image)
					continue
				}
				if image["newTag"] != nil || image["digest"] != nil {
					image = document.Merge(document.Map{"newTag": "", "digest": ""}, image)
				}
				images[i] = document.Merge(document.AsMap(images[i]), image)
			}
		case "commonAnnotations", "commonLabels":
			listing[field] = document.Merge(listing.Map(field), edits.Map(field))
		default:
			listing[field] = value
		}
	}
}

// resolve finds a path that is written as entry at a place, or reports why it cannot be had.
func (c *collector) resolve(f folder, name, entry string, at model.Place) (string, bool) {
	target, err := f.tree.Resolve(name)
	if path.IsAbs(entry) {
		err = tree.ErrOutside
	}
	if err == nil {
		return target, true
	}
	problem := model.Problem{Kind: model.Build, Message: fmt.Sprintf("%s %v", entry, err), Place: at}
	if errors.Is(err, tree.ErrNotExist) {
		name = path.Clean(name)
		var siblings []string
		for _, sibling := range f.tree.List(path.Dir(name)) {
			siblings = append(siblings, path.Base(sibling))
		}
		problem.Kind, problem.Hint = model.Missing, spell.Typo(path.Base(name), siblings)
	}
	if f.mount != ownPrefix {
		problem.Place, problem.Excuse = model.Place{}, "a remote base is broken: "+problem.Message
	}
	c.Problems = append(c.Problems, problem)
	return "", false
}

// addResource adds a file of objects or a kustomization, and returns how to refer to it from f.
func (c *collector) addResource(f folder, name, entry string, at model.Place) (string, bool) {
	if _, err := f.tree.Resolve(name); err != nil && isRemote(entry) {
		return c.addRemote(f, entry)
	}
	target, ok := c.resolve(f, name, entry, at)
	if !ok {
		return "", false
	}
	return c.addTarget(f, folder{f.tree, f.mount, target}, entry, at)
}

func (c *collector) addTarget(from, target folder, entry string, at model.Place) (string, bool) {
	inBundle := target.inBundle(target.path)
	if target.tree.IsDir(target.path) {
		if Listing(target.tree, target.path) == "" {
			c.Problems = append(c.Problems, model.Problem{Kind: model.Missing, Message: entry + " holds no kustomization.yaml", Place: at})
			return "", false
		}
		return from.reference(inBundle), c.addListing(target, nil)
	}
	c.note(target, target.path)
	if !c.online {
		return "", true
	}
	file := c.Manifests.Read(target.tree, target.path, c.whole)
	c.Problems = append(c.Problems, file.Broken...)
	entries := file.Entries
	text := func() []byte {
		data, _ := target.tree.Text(target.path) // file.Broken says why it cannot be read
		return data
	}
	if !c.req.SkipForeign || len(c.above) > 0 {
		c.Problems = append(c.Problems, file.Foreign...)
		entries = c.reread.Must(file, func() []manifest.Entry { return asKustomizeReads(file, text()) })
		c.transforms = c.transforms || slices.ContainsFunc(entries, isLocal)
	} else if len(file.Foreign) > 0 {
		c.Problems = append(c.Problems, nameless(file, text())...)
	}
	if file.Encrypted {
		c.Unseen = cmp.Or(c.Unseen, target.path+" is encrypted whole")
	}
	// The same file may also serve as a patch, or as a generator's data.
	inBundle = path.Join("objects", strconv.Itoa(len(c.resources)), path.Base(inBundle))
	c.resources[inBundle] = []int{}
	for _, entry := range entries {
		c.resources[inBundle] = append(c.resources[inBundle], len(c.inputs))
		c.inputs = append(c.inputs, entry)
	}
	return from.reference(inBundle), true
}

// addData adds a file as it is, and returns how to refer to it from f.
func (c *collector) addData(f folder, entry string, at model.Place) (string, bool) {
	if isRemote(entry) {
		return c.addRemoteData(f, entry)
	}
	target, ok := c.resolve(f, f.path+"/"+entry, entry, at)
	if !ok {
		return "", false
	}
	c.note(f, target)
	data, err := f.tree.Text(target)
	if err != nil {
		c.Problems = append(c.Problems, model.Problem{Kind: model.Build, Message: fmt.Sprintf("%s %v", entry, err), Place: at})
		return "", false
	}
	c.addFile(f.inBundle(target), data)
	return f.reference(f.inBundle(target)), true
}
