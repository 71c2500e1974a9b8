package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

// deployerKinds need no CRD in the repository, so nothing else would notice a slip in one.
var deployerKinds = map[string][]string{
	"kustomize.toolkit.fluxcd.io": {model.Kustomization},
	"helm.toolkit.fluxcd.io":      {model.HelmRelease},
	"source.toolkit.fluxcd.io":    {"GitRepository", "HelmRepository", "OCIRepository", "HelmChart", "Bucket"},
	"argoproj.io":                 {model.Application, "ApplicationSet", "AppProject"},
}

var isStable = regexp.MustCompile(`^v\d+$`)

// servedAs gives each built-in kind its stable apiVersion.
var servedAs = sync.OnceValue(func() map[string]string {
	versions := map[string]string{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if isStable.MatchString(kind.Version) {
			versions[kind.Kind] = max(versions[kind.Kind], kind.GroupVersion().String())
		}
	}
	return versions
})

// checkKind finds a wrong apiVersion, or a misspelt kind. One that resembles none may be newer than these lists.
func checkKind(o *model.Object) []model.Violation {
	// The group of a custom resource has a dot.
	if served := servedAs()[o.Kind]; served != "" && (!o.Custom || !strings.Contains(o.Group, ".")) {
		// Alpha and beta versions come and go, and have a rule of their own.
		if isStable.MatchString(o.Version) && !document.IsUnknown(o.Group) {
			return []model.Violation{{Type: model.Invalid, Path: document.Path{"apiVersion"}, Message: "is not one that has this kind", Nearest: served}}
		}
	}
	kinds := deployerKinds[o.Group]
	if !o.Custom {
		kinds = slices.Collect(maps.Keys(scheme.Scheme.KnownTypes(runtimeschema.GroupVersion{Group: o.Group, Version: o.Version})))
	}
	if slices.Contains(kinds, o.Kind) {
		return nil
	}
	if nearest := spell.Typo(o.Kind, kinds); nearest != "" {
		return []model.Violation{{Type: model.Invalid, Path: document.Path{"kind"}, Message: "is not one that its API group has", Nearest: nearest}}
	}
	return nil
}
