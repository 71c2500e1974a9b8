package kustomize

import (
	"encoding/json"
	"path"
	"strconv"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

// inputAnnotation has the prefix that kustomize protects from patches.
const inputAnnotation = "internal.config.kubernetes.io/seatrial-input"

type builtObject struct {
	Body document.Map
	// Input is the number that the object was tagged with, or -1.
	Input int
}

// buildTask runs kustomize with the options that Flux gives it, on nothing but the bundle.
var buildTask = sandbox.Define("kustomize", func(dir string, bundles []*sandbox.Bundle) ([]builtObject, error) {
	fs := filesys.MakeFsInMemory()
	for name, data := range bundles[0].Files {
		if err := fs.WriteFile("/"+name, data); err != nil {
			return nil, err
		}
	}
	options := &krusty.Options{LoadRestrictions: types.LoadRestrictionsNone, PluginConfig: types.DisabledPluginConfig()}
	resources, err := krusty.MakeKustomizer(options).Run(fs, path.Join("/", dir))
	if err != nil {
		return nil, err
	}
	var built []builtObject
	for _, resource := range resources.Resources() {
		object := builtObject{Input: -1}
		data, err := resource.MarshalJSON()
		if err == nil {
			err = json.Unmarshal(data, &object.Body)
		}
		if err != nil {
			return nil, err
		}
		annotations := object.Body.Map("metadata", "annotations")
		if input, err := strconv.Atoi(annotations.Str(inputAnnotation)); err == nil {
			object.Input = input
		}
		if delete(annotations, inputAnnotation); len(annotations) == 0 {
			delete(object.Body.Map("metadata"), "annotations")
		}
		built = append(built, object)
	}
	return built, nil
})
