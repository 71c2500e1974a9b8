package render

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// release is a chart with its conditions and aliases resolved and its values merged.
type release struct {
	Request
	root *chart.Chart
	// parts lists the root chart and each enabled subchart.
	parts  []part
	values map[string]any
	files  map[string]*source
	served apis
	// failed holds the templates to leave out, and whether their named templates still parse.
	failed map[string]bool
}

type part struct {
	*loaded
	instance *chart.Chart
	// path leads to its values.
	path document.Path
}

func newRelease(req Request, l *loaded) (*release, error) {
	origins := map[*chart.Lock]*loaded{}
	r := &release{Request: req, root: l.instance(origins), files: map[string]*source{}, failed: map[string]bool{}}
	if req.Defaults != nil {
		r.root.Values = req.Defaults
	}
	if err := chartutil.ProcessDependenciesWithMerge(r.root, chartutil.Values(req.Values)); err != nil {
		return nil, &Failure{Kind: model.Template, Message: "the values do not fit the chart's dependencies: " + err.Error()}
	}
	values, err := chartutil.CoalesceValues(r.root, req.Values)
	if err != nil {
		return nil, &Failure{Kind: model.Template, Message: "the values cannot be merged: " + err.Error()}
	}
	r.values = values
	var add func(c *chart.Chart, at document.Path)
	add = func(c *chart.Chart, at document.Path) {
		r.parts = append(r.parts, part{origins[c.Lock], c, at})
		for _, s := range origins[c.Lock].sources {
			r.files[path.Join(c.ChartFullPath(), s.name)] = s
		}
		for _, subchart := range c.Dependencies() {
			add(subchart, at.With(subchart.Name()))
		}
	}
	add(r.root, document.Path{})
	return r, nil
}

var builtinAPIs memo.Map[string, []string]

// serve sets the APIs that .Capabilities has.
func (r *release) serve(crds []string) {
	builtin := builtinAPIs.Must(r.KubeVersion, func() []string { return kube.APIs(r.KubeVersion) })
	r.served = slices.DeleteFunc(slices.Concat(builtin, r.APIs, crds), func(api string) bool { return slices.Contains(r.Withheld, api) })
	slices.Sort(r.served)
}

// run calls the engine once, with text deciding each template's content.
func (r *release) run(revision int, text func(*source) []byte) (map[string]string, *probe, error) {
	for _, p := range r.parts {
		p.instance.Templates = nil
		for _, s := range p.sources {
			data := text(s)
			// A failed template stays, empty, for those that include it to take a checksum.
			if parses, failed := r.failed[path.Join(p.instance.ChartFullPath(), s.name)]; failed {
				if parses && bytes.Contains(data, []byte("define")) {
					p.instance.Templates = append(p.instance.Templates, &chart.File{Name: asPartial(s.name), Data: data})
				}
				data = nil
			}
			p.instance.Templates = append(p.instance.Templates, &chart.File{Name: s.name, Data: data})
		}
	}
	version, err := chartutil.ParseKubeVersion("v" + r.KubeVersion)
	if err != nil {
		return nil, nil, fmt.Errorf("kubeVersion: %w", err)
	}
	watching = &probe{
		revision: revision, objects: r.Lookups, files: r.files,
		values: copyOf(r.values).(map[string]any), // templates may change them
		release: map[string]any{
			"Name": r.Name, "Namespace": r.Namespace, "Service": "Helm",
			"Revision": revision, "IsInstall": revision == 1, "IsUpgrade": revision > 1,
		},
		draws: map[string]uint64{}, unset: map[int]model.Unset{},
		lookedUp: map[string]bool{}, askedInVain: map[string]bool{}, asked: map[string]bool{},
	}
	outputs, err := engine.RenderWithClientProvider(r.root, chartutil.Values{
		"Values": chartutil.Values(watching.values), "Release": watching.release,
		"Capabilities": &capabilities{*version, r.served, chartutil.DefaultCapabilities.HelmVersion},
	}, watching)
	return outputs, watching, err
}

// capabilities has the fields of Helm's, with APIs that note what they are asked.
type capabilities struct {
	KubeVersion chartutil.KubeVersion
	APIVersions apis
	HelmVersion any
}

func edited(s *source) []byte { return s.edited }

const partialPrefix = "_failed_"

// asPartial renames a template so that Helm reads its named templates and does not run it.
func asPartial(name string) string { return path.Join(path.Dir(name), partialPrefix+path.Base(name)) }

// runWhatRenders leaves out one failing template after another.
func (r *release) runWhatRenders(result *Result) (map[string]string, *probe) {
	asked := map[string]bool{}
	for {
		outputs, p, err := r.run(1, edited)
		if p != nil {
			maps.Copy(asked, p.asked)
			p.asked = asked
		}
		if err == nil {
			return outputs, p
		}
		failure := r.explain(err, p)
		result.Failures = append(result.Failures, failure)
		parses, seen := r.failed[failure.Template]
		if failure.Template == "" || seen && !parses || seen && failure.Kind != model.Syntax {
			return nil, p
		}
		r.failed[failure.Template] = failure.Kind != model.Syntax
	}
}
