package argo

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/stencil"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// MaxGenerated is how many Applications one generator may make.
const MaxGenerated = 10_000

// IsSet reports whether an object is an ApplicationSet.
func IsSet(o *model.Object) bool { return o.Is(Group, "ApplicationSet") }

// set is an ApplicationSet being evaluated.
type set struct {
	env        *deploy.Env
	object     *model.Object
	goTemplate bool
}

// DeclareSet returns a step for each Application that a set generates. Where a generator cannot be
// evaluated, one skipped unit stands for what it would have made.
func DeclareSet(ctx context.Context, env *deploy.Env, holder *model.Unit, o *model.Object) (steps []*deploy.Step) {
	s := set{env: env, object: o, goTemplate: o.Spec().Bool("goTemplate")}
	var faults []error
	for _, generator := range o.Spec().Maps("generators") {
		applications, err := s.applications(ctx, generator)
		faults = append(faults, err)
		for _, body := range applications {
			body = document.Merge(body, document.Map{"apiVersion": Group + "/v1alpha1", "kind": model.Application})
			application := model.NewObject(&document.Manifest{Body: body}, o.Namespace, model.Origin{Within: new(o.At("spec", "template"))})
			holder.Own(application)
			steps = append(steps, Declare(application))
		}
	}
	for _, err := range faults {
		if err != nil {
			unit := model.NewUnit(model.Application, model.ByArgo, o)
			unit.ID = o.ID
			unit.Degrade(report.Skipped, err.Error())
			return append(steps, &deploy.Step{Unit: unit, Render: func(context.Context, *deploy.Env) {}})
		}
	}
	return steps
}

func (s set) applications(ctx context.Context, generator document.Map) ([]document.Map, error) {
	parameters, err := s.generate(ctx, generator, 0)
	if err != nil {
		return nil, err
	}
	template := s.object.Spec().Map("template")
	for _, options := range generator {
		template = document.Merge(template, document.AsMap(options).Map("template"))
	}
	filled, err := s.fill(ctx, document.Map{"template": template, "patch": s.object.Spec()["templatePatch"]}, parameters)
	var applications []document.Map
	for _, one := range filled {
		patch, patchErr := document.Values([]byte(one.Str("patch")))
		applications, err = append(applications, document.Merge(one.Map("template"), patch)), errors.Join(err, patchErr)
	}
	return applications, err
}

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// fill makes a copy of template for each set of parameters.
func (s set) fill(ctx context.Context, template document.Map, parameters []document.Map) (filled []document.Map, err error) {
	if s.goTemplate {
		copies, err := stencil.Fill.Run(ctx, s.env.Pool, stencil.Request{Template: template, Inputs: parameters})
		if err != nil {
			return nil, fmt.Errorf("the template of %s cannot be filled: %w", s.object.ID, err)
		}
		for _, one := range copies {
			filled = append(filled, document.AsMap(one))
		}
		return filled, nil
	}
	for _, one := range parameters {
		flat := flatten(one)
		filled = append(filled, document.AsMap(document.Rewrite(template, func(text string) string {
			return placeholder.ReplaceAllStringFunc(text, func(match string) string {
				name := placeholder.FindStringSubmatch(match)[1]
				if value, ok := flat[name]; ok {
					return value
				}
				// The config need not give all that a cluster's Secret holds.
				if flat["server"] != "" && strings.HasPrefix(name, "metadata.") {
					return document.Unknown
				}
				return match
			})
		})))
	}
	return filled, nil
}

// flatten joins nested keys with dots, as the default templating names its parameters.
func flatten(parameters document.Map) map[string]string {
	flat := map[string]string{}
	var walk func(prefix string, value any)
	walk = func(prefix string, value any) {
		flat[prefix] = document.Scalar(value)
		for key, item := range document.AsMap(value) {
			walk(prefix+"."+key, item)
		}
		items, _ := value.([]any)
		for i, item := range items {
			walk(fmt.Sprintf("%s.%d", prefix, i), item)
		}
	}
	for key, value := range parameters {
		walk(key, value)
	}
	return flat
}
