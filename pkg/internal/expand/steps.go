package expand

import (
	"context"
	"fmt"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
)

// Limits on units that yield units.
const (
	MaxDepth = 16
	MaxUnits = 20_000
	// maxOwnYield bounds the units that descend from a render of their own chart or path.
	maxOwnYield = 200
)

// concurrentUnits is above the number of workers so that fetches overlap.
const concurrentUnits = 16

// expansion is one pass over a cluster.
type expansion struct {
	*deploy.Env
	declared map[string]*model.Unit
	// ownRoot is the root Kustomization as its own build yields it.
	ownRoot   *model.Object
	recursive int
}

func (e *expansion) run(ctx context.Context, roots []*deploy.Step) {
	pending := e.admit(roots)
	for len(pending) > 0 && ctx.Err() == nil {
		var batch []*deploy.Step
		batch, pending = e.next(pending)
		var claims []deploy.Claim
		for _, step := range batch {
			if step.Claims != nil {
				claims = append(claims, step.Claims(e.Env)...)
			}
		}
		e.Learn(claims)
		parallel.Each(batch, concurrentUnits, func(step *deploy.Step) { e.render(ctx, step) })
		for _, step := range batch {
			pending = append(pending, e.admit(e.yield(ctx, step.Unit))...)
		}
	}
}

// next takes the steps that are likeliest to have all that they read. Builds go before charts,
// which are dearer to render twice.
func (e *expansion) next(pending []*deploy.Step) (batch, rest []*deploy.Step) {
	tiers := make([][]*deploy.Step, 4)
	for _, step := range pending {
		e.Resolve(step.Unit)
		tier := 0
		if slices.ContainsFunc(step.Unit.Reads, func(read *model.Read) bool { return !read.Found && (read.Role == "values" || read.Role == "variables") }) {
			tier = 1
		}
		if step.Unit.Installer == model.ByHelm {
			tier += 2
		}
		tiers[tier] = append(tiers[tier], step)
	}
	first := slices.IndexFunc(tiers, func(tier []*deploy.Step) bool { return tier != nil })
	return tiers[first], slices.Concat(tiers[first+1:]...)
}

func (e *expansion) render(ctx context.Context, step *deploy.Step) {
	defer func() {
		if cause := recover(); cause != nil {
			step.Unit.Report(model.Problem{Kind: model.Limit, Message: fmt.Sprintf("seatrial crashed on it: %v", cause), Place: step.Unit.Place})
		}
	}()
	step.Render(ctx, e.Env)
}

// yield makes a unit's objects known, and returns the steps that they declare.
func (e *expansion) yield(ctx context.Context, unit *model.Unit) (steps []*deploy.Step) {
	for _, o := range unit.Objects {
		if unit.Target == "" {
			for _, id := range flux.Readable(o) {
				e.Known[id] = o
			}
		}
		for _, step := range []*deploy.Step{flux.Declare(o), argo.Declare(o)} {
			if step != nil {
				steps = append(steps, step)
			}
		}
		if argo.IsSet(o) {
			steps = append(steps, argo.DeclareSet(ctx, e.Env, unit, o)...)
		}
	}
	if limit := e.overLimit(unit, len(steps)); limit != "" {
		unit.Report(model.Problem{Kind: model.Limit, Message: "units yield one another without end: " + limit, Place: unit.Place})
		return nil
	}
	for _, step := range steps {
		if step.Unit.Target == "" {
			step.Unit.Target = unit.Target
		}
		if step.Unit.Doubt = unit.Doubt; unit.Release != nil && (unit.Release.Bare || unit.Release.Opaque) {
			step.Unit.Doubt = unit.Release.Unknown
		}
	}
	return steps
}

func (e *expansion) overLimit(unit *model.Unit, yielded int) string {
	if yielded == 0 {
		return ""
	}
	depth, repeats := 0, 0
	for above := e.declared[unit.Parent]; above != nil; above = e.declared[above.Parent] {
		if depth++; len(unit.Charts)+len(unit.Files) > 0 && slices.Equal(above.Charts, unit.Charts) && slices.Equal(above.Files, unit.Files) {
			repeats++
		}
	}
	if repeats > 1 {
		e.recursive += yielded
	}
	switch {
	case depth >= MaxDepth:
		return fmt.Sprintf("they nest past the limit of %d levels", MaxDepth)
	case repeats > 1 && e.recursive > maxOwnYield:
		return fmt.Sprintf("more than the limit of %d descend from their own source", maxOwnYield)
	case len(e.declared)+yielded > MaxUnits:
		return fmt.Sprintf("the cluster is past the limit of %d units", MaxUnits)
	}
	return ""
}

// admit adds the units that the cluster does not have yet. A second declaration is a duplicate object.
func (e *expansion) admit(steps []*deploy.Step) []*deploy.Step {
	return slices.DeleteFunc(steps, func(step *deploy.Step) bool {
		unit := step.Unit
		if first := e.declared[unit.ID]; first != nil {
			if first.Parent == "" && first.Declaration != nil && first.Kind == model.Kustomization && unit.Parent == first.ID {
				e.ownRoot = unit.Declaration
			}
			if first.Target == unit.Target || unit.Kind == model.Application || e.declared[unit.Parent] == nil || e.declared[unit.Parent].Target == "" {
				return true
			}
			// The same name in another cluster is another unit.
			if unit.ID += "@" + unit.Target; e.declared[unit.ID] != nil {
				return true
			}
		}
		e.declared[unit.ID] = unit
		e.Cluster.Units = append(e.Cluster.Units, unit)
		return false
	})
}
