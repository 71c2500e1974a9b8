package flux

import (
	"context"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func declareKustomization(o *model.Object) *deploy.Step {
	unit, spec := newUnit(model.Kustomization, model.ByFlux, o), o.Spec()
	unit.Retries, unit.Prunes, unit.Forces = true, spec.Bool("prune"), spec.Bool("force")
	unit.Waits, unit.AwaitsChildren, unit.WaitPlace = spec.Bool("wait"), spec.Bool("wait"), o.At("spec", "wait")
	for _, check := range spec.Maps("healthChecks") {
		if !unit.Waits {
			unit.HealthChecks = append(unit.HealthChecks, refID(check, "", o.Namespace))
		}
	}
	source := unit.Read("source", refID(spec.Map("sourceRef"), "GitRepository", o.Namespace), false, o.At("spec", "sourceRef", "name"))
	for i, from := range spec.Maps("postBuild", "substituteFrom") {
		unit.Read("variables", model.ID(from.Str("kind"), o.Namespace, from.Str("name")), from.Bool("optional"), o.At("spec", "postBuild", "substituteFrom", i, "name"))
	}
	if name := spec.Str("decryption", "secretRef", "name"); name != "" {
		unit.Read("decryption", model.ID("Secret", o.Namespace, name), false, o.At("spec", "decryption", "secretRef", "name"))
	}
	return &deploy.Step{
		Unit:   unit,
		Claims: func(env *deploy.Env) []deploy.Claim { return claimOn(env, source.ID, spec.Str("path")) },
		Render: func(ctx context.Context, env *deploy.Env) { renderKustomization(ctx, env, unit, source) },
	}
}

func renderKustomization(ctx context.Context, env *deploy.Env, unit *model.Unit, source *model.Read) {
	o := unit.Declaration
	spec := o.Spec()
	files, err := openSource(ctx, env, source, spec.Str("path"))
	if err != nil {
		unit.Degrade(report.Skipped, err.Error())
		return
	}
	dir, ok := files.find(unit, "path", spec.Str("path"), o.At("spec", "path"))
	if !ok {
		return
	}
	if !files.tree.IsDir(dir) {
		unit.Report(model.Problem{Kind: model.Build, Message: "path " + spec.Str("path") + " is a file, and Flux needs a directory", Place: o.At("spec", "path")})
		return
	}
	built := env.Kustomize.Build(ctx, kustomize.Request{
		Tree: files.tree, Dir: dir, Edits: kustomizeEdits(spec), SkipMissingComponents: spec.Bool("ignoreMissingComponents"),
	})
	built.Into(unit, o.At("spec"), o.At("spec", "path"))
	for i := range spec.List("patches") {
		unit.Patches = append(unit.Patches, o.At("spec", "patches", i))
	}
	variables := loadVariables(env, unit)
	unit.Substitutes = variables.runs
	for _, entry := range built.Entries {
		encrypted := entry.Body.Get("sops", "mac") != nil
		if encrypted {
			entry.Manifest = &document.Manifest{Body: document.Merge(entry.Body, nil)}
			delete(entry.Body, "sops")
		}
		substituted, undefined, err := variables.substitute(entry.Manifest)
		entry.Manifest = withCommonMetadata(substituted, spec)
		object := entry.Object("")
		unit.Add(object)
		variables.report(object, undefined, err)
		if encrypted && spec["decryption"] == nil && object.Kind == "Secret" && unit.Parent != "" {
			unit.Report(model.Problem{
				Kind: model.Build, Message: object.ID + " is encrypted with SOPS, and " + unit.ID + " has no decryption",
				Place: o.At("spec"), Hint: "add spec.decryption with provider: sops",
			})
		}
	}
}

// kustomizeEdits returns what kustomize-controller writes into the top kustomization file.
func kustomizeEdits(spec document.Map) document.Map {
	edits := document.Map{}
	for _, field := range strings.Fields("namePrefix nameSuffix patches components images patchesStrategicMerge patchesJson6902") {
		if spec[field] != nil {
			edits[field] = spec[field]
		}
	}
	if spec["targetNamespace"] != nil {
		edits["namespace"] = spec["targetNamespace"]
	}
	return withInlinePatches(edits)
}

// withInlinePatches turns the patches that the beta APIs hold as data into text.
func withInlinePatches(edits document.Map) document.Map {
	patches := slices.Clone(edits.List("patches"))
	for _, patch := range edits.List("patchesStrategicMerge") {
		patches = append(patches, map[string]any{"patch": document.JSON(patch)})
	}
	for _, patch := range edits.Maps("patchesJson6902") {
		patches = append(patches, map[string]any{"patch": document.JSON(patch["patch"]), "target": patch["target"]})
	}
	edits = document.Merge(edits, nil)
	delete(edits, "patchesStrategicMerge")
	delete(edits, "patchesJson6902")
	if len(patches) > 0 {
		edits["patches"] = patches
	}
	return edits
}
