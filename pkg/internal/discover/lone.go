package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Lone is one way of installing a chart that no deployer in git installs.
type Lone struct {
	config.Chart
	// File is the values file that tells it from the chart's other installations, and Variant its short name.
	File, Variant string
	// Dormant is set when a chart could declare a unit for it, and with today's values does not.
	Dormant bool
	// ByArgo is set when an Application that could not be rendered may deploy it.
	ByArgo bool
	// Set lists the keys that the repository's scripts give with --set.
	Set []string
	// Helmfile is one that names the chart, and so may give it any value.
	Helmfile string
}

func (x *Index) lone(own config.Chart, file string) Lone {
	general := x.Config.Chart(own.Path)
	own.ReleaseName = cmp.Or(own.ReleaseName, general.ReleaseName, x.Charts.Catalog.At(own.Path).Metadata.Name, path.Base(own.Path))
	own.Namespace = cmp.Or(own.Namespace, general.Namespace, "default")
	own.Values = document.Merge(general.Values, own.Values)
	own.ValuesFiles = slices.Concat(general.ValuesFiles, own.ValuesFiles)
	lone := Lone{Chart: own, File: file}
	if file != "" {
		lone.ValuesFiles = append(lone.ValuesFiles, file)
		lone.Variant = cmp.Or(variantName.ReplaceAllString(path.Base(file), ""), "values")
	}
	return lone
}

var (
	valuesFile   = regexp.MustCompile(`^values([-_.][\w.-]+)?\.ya?ml$|^[\w.-]+\.values\.ya?ml$`)
	ciFile       = regexp.MustCompile(`-values\.ya?ml$`)
	variantName  = regexp.MustCompile(`^values[-_.]?(ya?ml$)?|([-.]values)?\.ya?ml$`)
	sharedValues = regexp.MustCompile(`^values[-_.](common|secrets?)\.ya?ml$`)
	notValues    = regexp.MustCompile(`(schema|example|sample|tmpl|template)\.ya?ml$`)
)

// Variants lists a chart's installations: one for each of its values files, or one with none.
func (x *Index) Variants(entry *chart.Entry) (variants []Lone) {
	var files []string
	add := func(dir string, pattern *regexp.Regexp) {
		for _, name := range x.Repo.List(dir) {
			file := x.Repo.Origin(name) // a link to another of them is the same one
			if file != "" && pattern.MatchString(path.Base(name)) && !notValues.MatchString(name) && !x.Config.Excludes(name) &&
				file != path.Join(entry.Dir, "values.yaml") && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	if len(x.Config.Chart(entry.Dir).ValuesFiles) == 0 {
		add(entry.Dir, valuesFile)
		add(path.Join(entry.Dir, "ci"), ciFile)
		if x.IsAlone(entry) {
			add(path.Dir(entry.Dir), valuesFile)
		}
	}
	// Shared values and secrets go with each of the others.
	layers := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !sharedValues.MatchString(path.Base(file)) })
	if len(layers) == len(files) {
		layers = nil
	}
	if files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(layers, file) }); files == nil {
		files = []string{""}
	}
	for _, file := range files {
		lone := x.lone(config.Chart{Path: entry.Dir, ValuesFiles: layers}, file)
		if file != "" {
			lone.Set, lone.Helmfile = x.installers(entry.Dir)
		}
		lone.Dormant = x.named[entry.Dir]
		if slices.ContainsFunc(variants, func(other Lone) bool { return other.Variant == lone.Variant }) {
			lone.Variant = file
		}
		variants = append(variants, lone)
	}
	return variants
}

// IsAlone reports whether the files beside a chart can only be about it.
func (x *Index) IsAlone(entry *chart.Entry) bool {
	parent := path.Dir(entry.Dir)
	return entry.Dir != "." && x.Charts.Catalog.At(parent) == nil && !slices.ContainsFunc(x.Repo.List(parent), func(sibling string) bool {
		return sibling != entry.Dir && x.Charts.Catalog.At(sibling) != nil
	})
}

// Yields reports whether a chart's templates seem to declare units.
func (x *Index) Yields(entry *chart.Entry) bool { return x.yielding[entry.Dir] }

// Installable lists the charts that can be installed on their own.
func (x *Index) Installable() []*chart.Entry {
	entries := slices.DeleteFunc(slices.Clone(x.Charts.Catalog.Entries), func(entry *chart.Entry) bool {
		inner := x.Charts.Catalog.Holding(entry.Dir)
		return entry.Vendored || entry.Metadata.Type == "library" || x.Config.Excludes(entry.Dir) || isHidden(entry.Dir+"/Chart.yaml") ||
			strings.Contains(entry.Dir, "{{") ||
			inner != nil && inner != entry && tree.Within(entry.Dir, path.Join(inner.Dir, "templates"))
	})
	// Test data is often broken on purpose, and scaffolding is yet to be filled in.
	if real := slices.DeleteFunc(slices.Clone(entries), func(entry *chart.Entry) bool { return testData.MatchString(entry.Dir) }); len(real) > 0 {
		return real
	}
	return entries
}

var testData = regexp.MustCompile(`(^|/)(testdata|tests?/(data|fixtures)|skeleton|starters)/`)
