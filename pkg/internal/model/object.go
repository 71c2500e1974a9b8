package model

import (
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
)

// Object is a Kubernetes object that a unit applies.
type Object struct {
	// Key is unique in the cluster; ID is Kind/namespace/name.
	Key       string `json:"key"`
	ID        string `json:"id"`
	Unit      string `json:"unit"`
	Group     string `json:"group"`
	Version   string `json:"version"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Custom is set when the kind is not built into Kubernetes.
	Custom bool `json:"custom"`
	// ThirdParty is set when it comes from a chart or source that the repository only pulls in.
	ThirdParty bool `json:"thirdParty"`
	// FromCRDs is set when it comes from a chart's crds/ directory.
	FromCRDs    bool         `json:"fromCRDs"`
	Annotations document.Map `json:"annotations,omitempty"`
	Hook        *Hook        `json:"hook,omitempty"`
	Pod         *Pod         `json:"pod,omitempty"`
	CRD         *CRD         `json:"crd,omitempty"`
	Violations  []Violation  `json:"violations,omitempty"`
	// Unserved is set when the CRD of its kind does not serve its version.
	Unserved *Unserved `json:"unserved,omitempty"`
	// Body is the object as applied, less CRD schemas and Secret values.
	Body document.Map `json:"manifest,omitempty"`

	Manifest *document.Manifest `json:"-"`
	Origin   Origin             `json:"-"`
	// Definition is the CRD of its kind, if the cluster has one that serves its version.
	Definition *Object `json:"-"`
}

// Unserved tells which versions a CRD does serve.
type Unserved struct {
	Served []string `json:"served"`
	Place  Place    `json:"place"`
}

// Origin is where an object's text is.
type Origin struct {
	// File is in the repository, or empty.
	File string
	// Template is the name that Helm gives the template, and Line where the object's document
	// starts: in the template's output, or else in File.
	Template string
	Line     int
	// Values leads to the values of the chart that holds the template.
	Values  document.Path
	Release *Release
	// Within is set for an object made from a template inside another object.
	Within *Place
}

// The types of violation.
const (
	UnknownField = "unknown"
	Required     = "required"
	Invalid      = "invalid"
)

// Violation is something that a schema rejects. Its message never holds the value.
type Violation struct {
	Type    string        `json:"type"`
	Path    document.Path `json:"path"`
	Message string        `json:"message"`
	Nearest string        `json:"nearest"`
	// Values leads to the value, among those given to the release, that the field was made from.
	Values document.Path `json:"values,omitempty"`
	// Borrowed is set when the CRD is not in the object's own cluster, but elsewhere in the repository.
	Borrowed bool `json:"borrowed"`
}

// CRD describes a CustomResourceDefinition.
type CRD struct {
	Group      string   `json:"group"`
	Kind       string   `json:"kind"`
	Plural     string   `json:"plural"`
	Namespaced bool     `json:"namespaced"`
	Served     []string `json:"served"`
	// PrunesFalse is set when it spells out preserveUnknownFields: false, which the API server drops.
	PrunesFalse bool `json:"prunesFalse"`
	// CABundle is set when its conversion webhook comes with a caBundle.
	CABundle bool `json:"caBundle"`
	// Bytes is its size as compact JSON. It is measured only under Argo CD, and for large ones.
	Bytes int `json:"bytes"`
}

// NewObject describes a manifest. An object that can be in a namespace and names none gets this one.
func NewObject(manifest *document.Manifest, namespace string, origin Origin) *Object {
	body := manifest.Body
	o := &Object{
		Kind: body.Str("kind"), Name: body.Str("metadata", "name"), Annotations: body.Map("metadata", "annotations"),
		Body: body, Manifest: manifest, Origin: origin,
	}
	if o.Name == "" {
		o.Name = body.Str("metadata", "generateName")
	}
	o.Version = body.Str("apiVersion")
	if group, version, ok := strings.Cut(o.Version, "/"); ok {
		o.Group, o.Version = group, version
	}
	o.Custom = !kube.IsBuiltin(o.Group)
	if own := body.Str("metadata", "namespace"); own != "" {
		namespace = own
	}
	if kube.IsClusterScoped(o.Group, o.Kind) {
		namespace = ""
	}
	o.SetNamespace(namespace)
	switch {
	case o.Is("apiextensions.k8s.io", "CustomResourceDefinition"):
		o.CRD = describeCRD(body.Map("spec"))
	case o.Is("", "Secret"):
		o.Body = maskSecret(body)
	default:
		o.Pod = describePod(o)
	}
	return o
}

// SetNamespace moves the object.
func (o *Object) SetNamespace(namespace string) {
	o.Namespace, o.ID = namespace, ID(o.Kind, namespace, o.Name)
}

// Is reports whether the object is of this group and kind.
func (o *Object) Is(group, kind string) bool { return o.Kind == kind && o.Group == group }

// At returns a place in the object.
func (o *Object) At(path ...any) Place { return Place{Object: o.Key, Path: path} }

// Spec returns the object's spec.
func (o *Object) Spec() document.Map { return o.Manifest.Body.Map("spec") }

// Masked stands for a secret value.
const Masked = "********"

func maskSecret(secret document.Map) document.Map {
	masks := document.Map{}
	for field, value := range secret {
		// A stray field is most likely data that is indented wrongly.
		if field == "apiVersion" || field == "kind" || field == "metadata" || field == "type" || field == "immutable" || value == nil {
			continue
		}
		masks[field] = Masked
		if entries := document.AsMap(value); entries != nil {
			masked := map[string]any{}
			for key := range entries {
				masked[key] = Masked
			}
			masks[field] = masked
		}
	}
	const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	if secret.Get("metadata", "annotations", lastApplied) != nil {
		masks["metadata"] = map[string]any{"annotations": map[string]any{lastApplied: Masked}}
	}
	return document.Merge(secret, masks)
}

func describeCRD(spec document.Map) *CRD {
	crd := &CRD{
		Group: spec.Str("group"), Kind: spec.Str("names", "kind"), Plural: spec.Str("names", "plural"),
		Namespaced: spec.Str("scope") != "Cluster", PrunesFalse: spec.Get("preserveUnknownFields") == false,
		CABundle: spec.Str("conversion", "webhook", "clientConfig", "caBundle") != "",
	}
	for _, version := range spec.Maps("versions") {
		if version.Bool("served") {
			crd.Served = append(crd.Served, version.Str("name"))
		}
	}
	if legacy := spec.Str("version"); legacy != "" && len(crd.Served) == 0 {
		crd.Served = []string{legacy}
	}
	return crd
}

// Replace gives the object new content, and keeps its place in its unit and its release.
func (o *Object) Replace(manifest *document.Manifest) {
	changed := NewObject(manifest, o.Namespace, o.Origin)
	changed.Key, changed.Unit, changed.ThirdParty, changed.FromCRDs = o.Key, o.Unit, o.ThirdParty, o.FromCRDs
	if hook := DescribeHook(changed.Annotations); hook != nil && o.Hook != nil {
		changed.Hook, hook.Order, hook.Renamed, hook.Varies = hook, o.Hook.Order, o.Hook.Renamed, o.Hook.Varies
	}
	if changed.Pod != nil && o.Pod != nil {
		changed.Pod.TolerationsKey = o.Pod.TolerationsKey
	}
	*o = *changed
}
