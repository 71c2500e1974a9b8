package render

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

func open(req Request, bundle *sandbox.Bundle, result *Result) (*release, []string, error) {
	l, err := sandbox.Load(bundle, load)
	if err != nil {
		return nil, nil, err
	}
	r, err := newRelease(req, l)
	if err != nil {
		return nil, nil, err
	}
	fromCRDs := r.readCRDs(result)
	r.serve(fromCRDs)
	return r, fromCRDs, nil
}

func render(req Request, bundles []*sandbox.Bundle) (*Result, error) {
	result := &Result{}
	r, fromCRDs, err := open(req, bundles[0], result)
	if failure := (*Failure)(nil); errors.As(err, &failure) {
		return &Result{Failures: []Failure{*failure}}, nil
	}
	outputs, p := r.runWhatRenders(result)
	r.readOutputs(outputs, result)
	if p != nil {
		r.readProbe(p, fromCRDs, result)
	}
	r.compareHooks(result)
	result.Charts = r.charts()
	result.Unread = r.unread()
	result.Rejected = r.rejected()
	return result, nil
}

func (r *release) readProbe(p *probe, fromCRDs []string, result *Result) {
	for _, api := range slices.Sorted(maps.Keys(p.asked)) {
		if !p.asked[api] {
			result.Asked = append(result.Asked, api)
		} else if slices.Contains(fromCRDs, api) && !slices.Contains(r.APIs, api) {
			result.FromCRDs = append(result.FromCRDs, api)
		}
	}
	for site, unset := range p.unset {
		if unset.Key != "" {
			unset.Place = r.parts[0].prints[site]
			result.Unset = append(result.Unset, unset)
		}
	}
	slices.SortFunc(result.Unset, compareUnset)
}

// compareHooks renders the next revision, to tell which hooks keep their names and content.
func (r *release) compareHooks(result *Result) {
	var next map[string]string
	for _, output := range result.Outputs {
		for i, doc := range output.Documents {
			if !r.parts[0].varies || !outlivesRevision(doc.Manifest) {
				continue
			}
			if next == nil {
				var err error
				if next, _, err = r.run(2, edited); err != nil {
					return
				}
			}
			later, _ := r.decode([]byte(next[output.Template]))
			body := doc.Manifest.Body
			same := slices.IndexFunc(later, func(other Document) bool {
				return other.Manifest.Body.Str("kind") == body.Str("kind") && other.Manifest.Body.Str("metadata", "name") == body.Str("metadata", "name")
			})
			output.Documents[i].Renamed = same < 0
			// A template that calls lookup finds the earlier value on a real upgrade.
			output.Documents[i].Varies = same >= 0 && !watching.lookedUp[output.Template] && !reflect.DeepEqual(later[same].Manifest.Body, body)
		}
	}
}

// outlivesRevision reports whether a hook may still be there when the next revision's is created.
// One that is deleted either way, and holds nothing, is the same under any name.
func outlivesRevision(manifest *document.Manifest) bool {
	o := model.NewObject(manifest, "", model.Origin{})
	hook := model.DescribeHook(o.Annotations)
	return hook != nil && hook.Deploys() && (!slices.Contains(hook.Policies, "before-hook-creation") ||
		o.Custom || o.Kind == "Secret" || o.Kind == "PersistentVolumeClaim" || o.Kind == "Namespace")
}

// charts lists the enabled charts, with those that Chart.yaml names and the bundle lacks.
func (r *release) charts() (uses []model.ChartUse) {
	add := func(use model.ChartUse) {
		if slices.Contains(r.ValuesOf, use.Name) {
			use.Values = document.Map(r.values).Map(use.Path...)
		}
		uses = append(uses, use)
	}
	for _, p := range r.parts {
		add(model.ChartUse{Name: p.chart.Name(), Version: p.chart.Metadata.Version, AppVersion: p.chart.AppVersion(), Path: p.path})
		for _, enabled := range p.instance.Metadata.Dependencies {
			name := enabled.Name
			for _, declared := range p.chart.Metadata.Dependencies {
				if declared.Alias == enabled.Name {
					name = declared.Name
				}
			}
			if !slices.ContainsFunc(p.instance.Dependencies(), func(c *chart.Chart) bool { return c.Name() == enabled.Name || c.Name() == name }) {
				add(model.ChartUse{Name: name, Version: enabled.Version, Path: p.path.With(enabled.Name), Absent: true})
			}
		}
	}
	return uses
}
