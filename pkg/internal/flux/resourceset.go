package flux

import (
	"context"
	"fmt"
	"hash/adler32"
	"strconv"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/stencil"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func declareResourceSet(o *model.Object) *deploy.Step {
	unit := newUnit(model.ResourceSet, model.ByFlux, o)
	unit.Retries, unit.Prunes = true, true
	unit.Waits, unit.AwaitsChildren, unit.WaitPlace = o.Spec().Bool("wait"), o.Spec().Bool("wait"), o.At("spec", "wait")
	return &deploy.Step{Unit: unit, Render: func(ctx context.Context, env *deploy.Env) { renderResourceSet(ctx, env, unit) }}
}

func renderResourceSet(ctx context.Context, env *deploy.Env, unit *model.Unit) {
	o := unit.Declaration
	spec := o.Spec()
	var inputs []document.Map
	for i, input := range spec.Maps("inputs") {
		id := strconv.Itoa(int(adler32.Checksum(fmt.Append(nil, o.ID, i))))
		provider := document.Map{"kind": o.Kind, "name": o.Name, "namespace": o.Namespace}
		inputs = append(inputs, document.Merge(document.Map{"id": id, "provider": provider}, input))
	}
	switch {
	case spec["inputsFrom"] != nil && (inputs == nil || spec.Str("inputStrategy", "name") == "Permute"):
		unit.Degrade(report.Skipped, "its inputs come from a provider in the cluster")
		return
	case spec["inputsFrom"] != nil:
		unit.Degrade(report.Partial, "some of its inputs come from a provider in the cluster")
	case inputs == nil:
		inputs = []document.Map{{}}
	}
	seen := map[string]bool{}
	fill := func(template string, at model.Place) {
		filled, err := stencil.Fill.Run(ctx, env.Pool, stencil.Request{Template: template, Inputs: inputs, ResourceSet: true, Strict: true})
		for _, text := range filled {
			if err == nil {
				err = addResources(unit, document.Scalar(text), at, seen)
			}
		}
		if err != nil {
			problem := model.Problem{Kind: model.Template, Message: "the template fails: " + err.Error(), Place: at}
			if spec["inputStrategy"] != nil {
				problem.Excuse = "its inputStrategy is not evaluated"
			}
			unit.Report(problem)
		}
	}
	steps := map[int]model.Place{0: o.At("spec")}
	for i := range spec.List("steps") {
		steps[i+1] = o.At("spec", "steps", i)
	}
	for i := range len(steps) {
		step := o.Manifest.Body.Map(steps[i].Path...)
		for j, resource := range step.List("resources") {
			text, _ := document.Encode(resource)
			fill(string(text), steps[i].With("resources", j))
		}
		if template := step.Str("resourcesTemplate"); template != "" {
			fill(template, steps[i].With("resourcesTemplate"))
		}
	}
}

// addResources adds the objects in text, of which the first with each ID wins.
func addResources(unit *model.Unit, text string, at model.Place, seen map[string]bool) error {
	for _, doc := range document.Split([]byte(text)) {
		manifests, err := doc.Manifests(document.Text.DecodeAsHelm, true)
		if err != nil {
			return err
		}
		for _, manifest := range manifests {
			o := model.NewObject(withCommonMetadata(manifest, unit.Declaration.Spec()), "", model.Origin{Within: &at})
			if !seen[o.ID] && o.Annotations.Str(OperatorGroup+"/reconcile") != "disabled" {
				seen[o.ID] = true
				unit.Add(o)
			}
		}
	}
	return nil
}
