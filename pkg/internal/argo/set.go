package argo

import (
	"cmp"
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
	var fault error
	named := map[string]bool{}
	for _, generator := range o.Spec().Maps("generators") {
		applications, err := s.applications(ctx, generator)
		if err == nil && len(applications) == 0 && generator["git"] != nil && generator["selector"] == nil {
			err = errors.New("its git generator matches nothing")
		}
		fault = cmp.Or(fault, err)
		for _, body := range applications {
			body = document.Merge(body, document.Map{"apiVersion": Group + "/v1alpha1", "kind": model.Application})
			application := model.NewObject(&document.Manifest{Body: body}, o.Namespace, model.Origin{Within: new(o.At("spec", "template"))})
			if named[application.Name] && !document.IsUnknown(application.Name) {
				fault = broken{fmt.Errorf("it generates more than one Application named %s", application.Name)}
			}
			named[application.Name] = true
			holder.Own(application)
			steps = append(steps, Declare(application))
		}
	}
	if fault != nil {
		steps = append(steps, &deploy.Step{Unit: s.standIn(fault), Render: func(context.Context, *deploy.Env) {}})
	}
	return steps
}

// broken is a fault that Argo CD would meet too.
type broken struct{ error }

func (s set) standIn(fault error) *model.Unit {
	unit := model.NewUnit(model.Application, model.ByArgo, s.object)
	unit.ID = s.object.ID
	if errors.As(fault, new(broken)) {
		unit.Report(model.Problem{Kind: model.Build, Message: fmt.Sprintf("%s fails: %v", unit.ID, fault), Place: s.object.At("spec", "template")})
	} else {
		unit.Degrade(report.Skipped, fault.Error())
	}
	spec := s.object.Spec().Map("template", "spec")
	for _, source := range append(spec.Maps("sources"), spec.Map("source")) {
		mayDeploy(unit, source.Str("path"))
	}
	return unit
}

// withoutEmpty drops what Argo CD takes to be unset in a generator's template.
func withoutEmpty(template document.Map) document.Map {
	kept := document.Map{}
	for key, value := range template {
		if inner := document.AsMap(value); inner != nil {
			if inner = withoutEmpty(inner); len(inner) > 0 {
				kept[key] = inner
			}
		} else if value != nil && value != "" {
			kept[key] = value
		}
	}
	return kept
}

func (s set) applications(ctx context.Context, generator document.Map) ([]document.Map, error) {
	parameters, err := s.generate(ctx, generator, 0)
	if err != nil {
		return nil, err
	}
	template := s.object.Spec().Map("template")
	for _, options := range generator {
		template = document.Merge(template, withoutEmpty(document.AsMap(options).Map("template")))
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
		// A parameter that is written without its dot is taken for a function.
		if err != nil && len(parameters) > 0 {
			for name := range parameters[0] {
				if strings.Contains(err.Error(), fmt.Sprintf("function %q not defined", name)) {
					return nil, broken{fmt.Errorf("with goTemplate, a parameter starts with a dot: write .%s", name)}
				}
			}
		}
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
				if _, ok := flat[strings.TrimPrefix(name, ".")]; ok {
					err = broken{fmt.Errorf("without goTemplate: true, %s stays as it is written", match)}
				}
				// The config need not give all that a cluster's Secret holds.
				if flat["server"] != "" && strings.HasPrefix(name, "metadata.") {
					return document.Unknown
				}
				return match
			})
		})))
	}
	return filled, err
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
