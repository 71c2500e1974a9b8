package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/manifest"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// follow gathers what each field of a kustomization refers to, and drops the entries that cannot be had.
func (c *collector) follow(f folder, listing document.Map, at model.Place) {
	each := func(field string, keep func(item any, at model.Place) (any, bool)) {
		if listing.List(field) != nil {
			listing[field] = filter(listing.List(field), at.With(field), keep)
		}
	}
	for _, field := range []string{"resources", "bases", "components"} {
		each(field, func(item any, at model.Place) (any, bool) {
			entry := document.Scalar(item)
			if at.Path[0] == "components" && at.File == "" && c.req.SkipMissingComponents && !f.tree.IsDir(f.path+"/"+entry) {
				return nil, false
			}
			if document.IsUnknown(entry) {
				c.Unseen = cmp.Or(c.Unseen, entry+" depends on a variable that is not in the repository")
				return nil, false
			}
			return c.addResource(f, f.path+"/"+entry, entry, at)
		})
	}
	for _, field := range []string{"crds", "configurations"} {
		each(field, func(item any, at model.Place) (any, bool) { return c.addData(f, document.Scalar(item), at) })
	}
	for _, field := range []string{"configMapGenerator", "secretGenerator"} {
		each(field, func(item any, at model.Place) (any, bool) {
			return item, c.followGenerator(f, document.AsMap(item), at)
		})
	}
	for _, field := range []string{"patchesStrategicMerge", "patches", "patchesJson6902", "replacements"} {
		each(field, func(item any, at model.Place) (any, bool) { return c.followPatch(f, item, at) })
	}
	for _, field := range []string{"generators", "transformers", "validators"} {
		each(field, func(item any, at model.Place) (any, bool) { return c.followPlugin(f, document.Scalar(item), at) })
	}
	// A schema would stay loaded in the worker, and change the builds after this one.
	delete(listing, "openapi")
	if listing["helmCharts"] != nil || listing["helmChartInflationGenerator"] != nil {
		c.Unseen = cmp.Or(c.Unseen, "kustomize's helmCharts are not rendered")
		delete(listing, "helmCharts")
		delete(listing, "helmChartInflationGenerator")
	}
}

func filter(items []any, at model.Place, keep func(item any, at model.Place) (any, bool)) []any {
	kept := []any{}
	for i, item := range items {
		if item == nil {
			continue
		}
		if item, ok := keep(item, at.With(i)); ok {
			kept = append(kept, item)
		}
	}
	return kept
}

func (c *collector) followGenerator(f folder, generator document.Map, at model.Place) bool {
	if generator == nil {
		return false
	}
	generator["files"] = filter(generator.List("files"), at.With("files"), func(item any, at model.Place) (any, bool) {
		key, entry, named := strings.Cut(document.Scalar(item), "=")
		if !named {
			key, entry = path.Base(key), key
		}
		reference, ok := c.addData(f, entry, at)
		return key + "=" + reference, ok
	})
	if env := generator["env"]; env != nil {
		generator["envs"] = append(generator.List("envs"), env)
		delete(generator, "env")
	}
	generator["envs"] = filter(generator.List("envs"), at.With("envs"), func(item any, at model.Place) (any, bool) {
		return c.addData(f, document.Scalar(item), at)
	})
	tag := document.Map{"annotations": document.Map{inputAnnotation: strconv.Itoa(len(c.inputs))}}
	generator["options"] = document.Merge(generator.Map("options"), tag)
	c.inputs = append(c.inputs, manifest.Entry{Manifest: &document.Manifest{}, File: at.File, Line: 1})
	return true
}

func (c *collector) followPatch(f folder, item any, at model.Place) (any, bool) {
	patch := document.AsMap(item)
	entry := cmp.Or(patch.Str("path"), document.Scalar(item))
	if entry == "" || strings.Contains(entry, "\n") {
		if at.File != "" {
			c.Patches = append(c.Patches, at)
		}
		return item, true
	}
	reference, ok := c.addData(f, entry, at)
	if !ok {
		return nil, false
	}
	origin := f.tree.Origin(f.path + "/" + entry)
	text, _ := f.tree.Text(f.path + "/" + entry)
	for _, doc := range document.Split(text) {
		if _, err := doc.Decode(); err != nil {
			c.Problems = append(c.Problems, model.Problem{
				Kind: model.Syntax, Message: entry + " does not parse: " + err.Error(), Place: model.Place{File: origin, Line: document.LineOf(err)},
			})
			return nil, false
		}
	}
	if origin != "" {
		c.Patches = append(c.Patches, model.Place{File: origin})
	}
	if patch == nil {
		return reference, true
	}
	patch["path"] = reference
	return patch, true
}

// followPlugin keeps the configuration of kustomize's built-in plugins. No other is ever run.
func (c *collector) followPlugin(f folder, entry string, at model.Place) (any, bool) {
	text := []byte(entry)
	if !strings.Contains(entry, "\n") {
		if f.tree.IsDir(f.path + "/" + entry) {
			return c.addResource(f, f.path+"/"+entry, entry, at)
		}
		text, _ = f.tree.Text(f.path + "/" + entry)
		var ok bool
		if entry, ok = c.addData(f, entry, at); !ok {
			return nil, false
		}
	}
	for _, doc := range document.Split(text) {
		value, _ := doc.Decode()
		plugin := document.AsMap(value)
		if plugin != nil && (plugin.Str("apiVersion") != "builtin" || strings.HasPrefix(plugin.Str("kind"), "Helm")) {
			c.Unseen = cmp.Or(c.Unseen, "the kustomize plugin "+plugin.Str("kind")+" is not run")
			document.Strings(plugin, nil, func(_ document.Path, name string) { c.note(f, f.path+"/"+name) })
			return nil, false
		}
		document.Strings(plugin, nil, func(_ document.Path, name string) {
			if f.tree.IsFile(f.path + "/" + name) {
				c.addData(f, name, at)
			}
		})
	}
	return entry, true
}

// tolerate rewrites a kustomization so that it builds though objects are missing: a patch with a
// target does nothing where one without would fail.
func (c *collector) tolerate(f folder, listing document.Map) {
	delete(listing, "replacements")
	delete(listing, "vars")
	patches := []any{}
	for _, item := range slices.Concat(listing.List("patchesStrategicMerge"), listing.List("patches")) {
		patch := document.AsMap(item)
		if patch["target"] != nil {
			patches = append(patches, item)
			continue
		}
		text := []byte(cmp.Or(patch.Str("patch"), patch.Str("path"), document.Scalar(item)))
		if data, isFile := c.files[path.Join(f.inBundle(f.path), string(text))]; isFile {
			text = data
		}
		for _, doc := range document.Split(text) {
			if body, _ := doc.Decode(); document.AsMap(body).Str("kind") != "" {
				name := regexp.QuoteMeta(document.AsMap(body).Str("metadata", "name"))
				patches = append(patches, document.Map{"patch": string(doc.Data), "target": document.Map{"kind": document.AsMap(body)["kind"], "name": name}})
			}
		}
	}
	delete(listing, "patchesStrategicMerge")
	if len(patches) > 0 {
		listing["patches"] = patches
	}
}
