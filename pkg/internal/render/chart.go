package render

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/templates"
)

// loaded is a chart made ready for any number of renders.
type loaded struct {
	chart *chart.Chart
	// prefix leads to it in the bundle.
	prefix    string
	sources   []*source
	subcharts []*loaded
	// prints are the probed prints of the root chart, by number.
	prints []model.Place
	// varies is set when it can render differently in each revision.
	varies bool
	reads  func() *templates.Reads
	schema func() *valuesSchema
	// keyPaths lists every key of its default values.
	keyPaths func() [][]string
}

// source is a template with the edits that every render makes to it.
type source struct {
	name, file string
	text       []byte
	parsed     *templates.File
	edits      []templates.Edit
	edited     []byte
}

func load(files map[string][]byte) (*loaded, error) {
	watching = nil // it holds the last chart
	l, err := loadAt(files, "")
	if err == nil {
		l.reads() // while the templates are parsed
	}
	return l, err
}

func loadAt(files map[string][]byte, prefix string) (*loaded, error) {
	var own []*loader.BufferedFile
	nested := map[string]map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		rest, inCharts := strings.CutPrefix(name, "charts/")
		if dir, inner, ok := strings.Cut(rest, "/"); inCharts && ok {
			if nested[dir] == nil {
				nested[dir] = map[string][]byte{}
			}
			nested[dir][inner] = files[name]
		} else if !inCharts {
			own = append(own, &loader.BufferedFile{Name: name, Data: files[name]})
		}
	}
	c, err := loader.LoadFiles(own)
	if err != nil {
		return nil, explainLoad(err, files, prefix)
	}
	l := &loaded{chart: c, prefix: prefix}
	for _, template := range c.Templates {
		l.sources = append(l.sources, l.prepare(template))
	}
	for _, dir := range slices.Sorted(maps.Keys(nested)) {
		subchart, err := loadAt(nested[dir], prefix+"charts/"+dir+"/")
		if err != nil {
			return nil, err
		}
		l.subcharts = append(l.subcharts, subchart)
		l.varies = l.varies || subchart.varies
	}
	l.reads = sync.OnceValue(l.findReads)
	l.keyPaths = sync.OnceValue(func() [][]string { return keyPaths(c.Values, nil) })
	l.schema = sync.OnceValue(func() *valuesSchema { return compileSchema(c.Schema) })
	return l, nil
}

// Error makes a failure of the whole chart an error.
func (f *Failure) Error() string { return f.Message }

func explainLoad(err error, files map[string][]byte, prefix string) *Failure {
	for _, name := range []string{"values.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"} {
		if _, fault := document.Values(files[name]); fault != nil {
			return &Failure{
				Kind: model.Syntax, Message: fmt.Sprintf("%s does not parse: %v", name, fault),
				Stack: []model.Place{{File: prefix + name, Line: document.LineOf(fault)}},
			}
		}
	}
	return &Failure{Kind: model.Syntax, Message: "Helm cannot load the chart: " + err.Error(), Stack: []model.Place{{File: prefix + "Chart.yaml"}}}
}

func (l *loaded) prepare(template *chart.File) *source {
	s := &source{name: template.Name, file: l.prefix + template.Name, text: template.Data}
	s.parsed = templates.NewFile(s.text)
	if !strings.HasPrefix(path.Base(s.name), "_") && bytes.Contains(s.text, []byte("{{")) {
		s.edits = append(s.edits, templates.Edit{Text: "{{" + probeCall + "Enter .}}"})
	}
	if mayCallStandIn(s.text) {
		s.edits = append(s.edits, s.parsed.ReplaceCalls(standIns)...)
		l.varies = l.varies || len(s.parsed.ReplaceCalls(varying)) > 0
	}
	l.varies = l.varies || bytes.Contains(s.text, []byte(".Release.Revision"))
	// Only the root chart is the user's to mend.
	if l.prefix == "" && !strings.HasSuffix(s.name, "NOTES.txt") {
		for _, p := range s.parsed.Prints() {
			if p.Values == nil || document.Map(l.chart.Values).Get(document.Keys(p.Values...)...) == nil {
				s.edits = append(s.edits, p.Before(fmt.Sprintf("%sPrint %d %s %q", probeCall, len(l.prints), p.Map, p.Key)))
				l.prints = append(l.prints, model.Place{File: s.file, Line: p.Line})
			}
		}
	}
	s.edited = templates.Apply(s.text, s.edits)
	return s
}

// each visits the chart and all charts below it.
func (l *loaded) each(visit func(*loaded)) {
	visit(l)
	for _, subchart := range l.subcharts {
		subchart.each(visit)
	}
}

// instance copies what Helm changes in a chart while it renders it. origins gets the chart that
// each copy stands for, under its lock, which is all that the copy made for an alias shares.
func (l *loaded) instance(origins map[*chart.Lock]*loaded) *chart.Chart {
	metadata := *l.chart.Metadata
	metadata.Dependencies = nil
	for _, dependency := range l.chart.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
	}
	c := &chart.Chart{Metadata: &metadata, Lock: &chart.Lock{}, Values: l.chart.Values, Files: l.chart.Files}
	origins[c.Lock] = l
	for _, subchart := range l.subcharts {
		c.AddDependency(subchart.instance(origins))
	}
	return c
}
