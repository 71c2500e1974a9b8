// Package flux turns Flux's objects into units, and renders them as its controllers would.
package flux

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// Flux's API groups.
const (
	KustomizeGroup = "kustomize.toolkit.fluxcd.io"
	HelmGroup      = "helm.toolkit.fluxcd.io"
	SourceGroup    = "source.toolkit.fluxcd.io"
	GeneratorGroup = "source.extensions.fluxcd.io"
	OperatorGroup  = "fluxcd.controlplane.io"
)

// Namespace is where Flux installs itself, and the name of the source and Kustomization it makes.
const Namespace = "flux-system"

// Declare returns the step for an object that is a unit, or nil.
func Declare(o *model.Object) *deploy.Step {
	switch {
	case o.Is(KustomizeGroup, model.Kustomization):
		return declareKustomization(o)
	case o.Is(HelmGroup, model.HelmRelease):
		return declareRelease(o)
	case o.Is(OperatorGroup, model.ResourceSet):
		return declareResourceSet(o)
	}
	return nil
}

// Readable lists the IDs under which Flux's controllers can read an object.
func Readable(o *model.Object) (ids []string) {
	if o.Is(GeneratorGroup, "ArtifactGenerator") {
		for _, artifact := range o.Spec().Maps("artifacts") {
			ids = append(ids, model.ID("ExternalArtifact", o.Namespace, artifact.Str("name")))
		}
	}
	if o.Group == SourceGroup || o.Is("", "ConfigMap") || o.Is("", "Secret") {
		ids = append(ids, o.ID)
	}
	return ids
}

func newUnit(kind, installer string, o *model.Object) *model.Unit {
	unit, spec := model.NewUnit(kind, installer, o), o.Spec()
	unit.Suspended = spec.Bool("suspend")
	if name := cmp.Or(spec.Str("kubeConfig", "secretRef", "name"), spec.Str("kubeConfig", "configMapRef", "name")); name != "" {
		unit.Target = o.Namespace + "/" + name
	}
	for i, dependency := range spec.Maps("dependsOn") {
		edge := &model.Edge{
			ID: refID(dependency, kind, o.Namespace), Name: dependency.Str("name"),
			Place: o.At("spec", "dependsOn", i, "name"), Weak: dependency["readyExpr"] != nil,
		}
		if kind == model.ResourceSet {
			edge.Weak = !dependency.Bool("ready")
		}
		unit.DependsOn = append(unit.DependsOn, edge)
	}
	return unit
}

// refID names what a reference refers to.
func refID(ref document.Map, kind, namespace string) string {
	return model.ID(cmp.Or(ref.Str("kind"), kind), cmp.Or(ref.Str("namespace"), namespace), ref.Str("name"))
}

// dataOf returns the entries of a ConfigMap or Secret. Encrypted values stay as they are, and so unknown.
func dataOf(o *model.Object) map[string]string {
	data := o.Manifest.Body.StrMap("data")
	if o.Kind != "Secret" {
		return data
	}
	for key, value := range data {
		if plain, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(value), "")); err == nil {
			data[key] = string(plain)
		} else {
			data[key] = document.Unknown
		}
	}
	for key, value := range o.Manifest.Body.StrMap("stringData") {
		data[key] = value
	}
	return data
}

// withCommonMetadata returns a manifest with a unit's commonMetadata laid over it.
func withCommonMetadata(manifest *document.Manifest, spec document.Map) *document.Manifest {
	if spec["commonMetadata"] == nil {
		return manifest
	}
	return &document.Manifest{Body: document.Merge(manifest.Body, document.Map{"metadata": spec["commonMetadata"]}), Schema: manifest.Schema}
}
