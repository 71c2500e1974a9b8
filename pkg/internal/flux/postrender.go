package flux

import (
	"context"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// postRender changes a release's objects as helm-controller does after Helm has rendered them.
func postRender(ctx context.Context, env *deploy.Env, unit *model.Unit) {
	o := unit.Declaration
	spec := o.Spec()
	if spec.Bool("install", "disableHooks") && spec.Bool("upgrade", "disableHooks") {
		unit.Objects = slices.DeleteFunc(unit.Objects, func(o *model.Object) bool { return o.Hook != nil })
		unit.Release.Hooks = nil
	}
	withHooks := !kube.Before(env.Cluster.FluxVersion, "2.9") && spec.Str("postRenderStrategy") != "nohooks"
	for i, renderer := range spec.Maps("postRenderers") {
		at := o.At("spec", "postRenderers", i, "kustomize")
		targets := slices.DeleteFunc(slices.Clone(unit.Objects), func(o *model.Object) bool { return o.FromCRDs || o.Hook != nil && !withHooks })
		if err := patch(ctx, env, unit, targets, withInlinePatches(renderer.Map("kustomize"))); err != nil {
			// A patch may well reach into a schema, or into an object, that was not rendered here.
			unit.Report(model.Problem{Kind: model.Build, Message: "a post-renderer fails", Place: at, Excuse: "a post-renderer could not be applied"})
			unit.Release.Opaque = true
		}
		for j := range renderer.List("kustomize", "patches") {
			unit.Patches = append(unit.Patches, at.With("patches", j))
		}
	}
	if spec["commonMetadata"] != nil {
		for _, object := range unit.Objects {
			object.Replace(withCommonMetadata(object.Manifest, spec))
		}
	}
}

func patch(ctx context.Context, env *deploy.Env, unit *model.Unit, targets []*model.Object, edits document.Map) error {
	bodies := make([]document.Map, len(targets))
	for i, o := range targets {
		bodies[i] = o.Manifest.Body
	}
	patched, err := env.Kustomize.Patch(ctx, bodies, edits)
	if err != nil {
		return err
	}
	deleted := map[*model.Object]bool{}
	for i, o := range targets {
		if deleted[o] = patched[i] == nil; !deleted[o] {
			o.Replace(&document.Manifest{Body: patched[i], Schema: o.Manifest.Schema})
		}
	}
	unit.Objects = slices.DeleteFunc(unit.Objects, func(o *model.Object) bool { return deleted[o] })
	unit.Release.Hooks = slices.DeleteFunc(unit.Release.Hooks, func(o *model.Object) bool { return deleted[o] || o.Hook == nil })
	return nil
}
