package expand

import (
	"cmp"
	"context"
	"path"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Adapted is a release as an adapter declares it. docs/adapters.md describes the fields.
type Adapted struct {
	Name        string `json:"name"`
	Cluster     string `json:"cluster"`
	ReleaseName string `json:"releaseName"`
	Namespace   string `json:"namespace"`
	Chart       string `json:"chart"`
	// DefaultsFile replaces the chart's values.yaml.
	DefaultsFile    string       `json:"defaultsFile"`
	ValuesFiles     []string     `json:"valuesFiles"`
	Values          document.Map `json:"values"`
	UnknownValues   string       `json:"unknownValues"`
	NoWait          bool         `json:"noWait"`
	Retries         bool         `json:"retries"`
	CreateNamespace bool         `json:"createNamespace"`
	DependsOn       []struct {
		Name  string      `json:"name"`
		Place model.Place `json:"place"`
	} `json:"dependsOn"`
	Place model.Place `json:"place"`
}

// linkAdapted points dependsOn of a HelmRelease at a release from an adapter, which its operator
// will make a HelmRelease of.
func linkAdapted(units []*model.Unit) {
	ids := map[string]string{}
	for _, unit := range units {
		if unit.Kind == model.Adapted {
			id := model.ID(model.HelmRelease, unit.Release.Namespace, unit.Release.Name)
			ids[id] = cmp.Or(ids[id], unit.ID)
		} else {
			ids[unit.ID] = unit.ID
		}
	}
	for _, unit := range units {
		for _, edge := range unit.DependsOn {
			edge.ID = cmp.Or(ids[edge.ID], edge.ID)
		}
	}
}

func adaptedStep(a Adapted) *deploy.Step {
	dir := tree.Clamp(".", a.Chart)
	unit := &model.Unit{
		ID: model.ID(model.Adapted, "", a.Name), Kind: model.Adapted, Namespace: a.Namespace, Name: a.Name, Installer: model.ByHelm,
		Status: report.Rendered, Place: a.Place, WaitPlace: a.Place, Waits: !a.NoWait, Retries: a.Retries, Prunes: true, Charts: []string{dir},
	}
	unit.Release = &model.Release{
		Name: cmp.Or(a.ReleaseName, a.Name), Namespace: cmp.Or(a.Namespace, "default"), ValuesName: "the values of " + unit.ID,
		Unknown: a.UnknownValues, UpgradesCRDs: true, Pin: model.Pin{Chart: path.Base(dir), ByPath: true, Place: a.Place},
	}
	if a.CreateNamespace {
		unit.CreatesNamespace = a.Namespace
	}
	for _, edge := range a.DependsOn {
		place := edge.Place
		if place.File == "" {
			place = a.Place
		}
		unit.DependsOn = append(unit.DependsOn, &model.Edge{ID: model.ID(model.Adapted, "", edge.Name), Name: edge.Name, Place: place})
	}
	return &deploy.Step{Unit: unit, Render: func(ctx context.Context, env *deploy.Env) {
		if !env.Repo.IsFile(path.Join(dir, "Chart.yaml")) {
			unit.Report(model.Problem{Kind: model.Missing, Message: "chart " + dir + " does not exist", Place: a.Place, Hint: deploy.NearestPath(env.Repo, ".", dir)})
			return
		}
		var req render.Request
		if file := tree.Clamp(".", a.DefaultsFile); a.DefaultsFile != "" && file != path.Join(dir, "values.yaml") {
			layer, _ := helm.ReadValues(unit, env.Repo, file, a.Place)
			req.Defaults, unit.Release.Layers = layer.Values, []model.Layer{{Place: layer.Place}}
		}
		for _, file := range a.ValuesFiles {
			addValuesFile(env, unit, tree.Clamp(".", file))
		}
		helm.AddValues(unit.Release, model.Layer{Values: document.Merge(env.Config.Chart(dir).Values, a.Values)})
		installLocal(ctx, env, unit, dir, req)
	}}
}
