// Package kube knows what is built into Kubernetes: which APIs a version serves, which kinds have
// no namespace, and how versions compare.
package kube

import (
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// DefaultVersion is what charts are rendered for when the repository does not say.
const DefaultVersion = "1.36.0"

// These are served by the API server, but are not in client-go's scheme.
var extensionAPIs = []string{
	"apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1/CustomResourceDefinition",
	"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService",
}

var builtinGroups = sync.OnceValue(func() map[string]bool {
	groups := map[string]bool{"apiextensions.k8s.io": true, "apiregistration.k8s.io": true}
	for kind := range scheme.Scheme.AllKnownTypes() {
		groups[kind.Group] = true
	}
	return groups
})

// IsBuiltin reports whether Kubernetes itself serves the group.
func IsBuiltin(group string) bool { return builtinGroups()[group] }

var clusterScoped = strings.Fields(`APIService CSIDriver CSINode CertificateSigningRequest ClusterRole
	ClusterRoleBinding ClusterTrustBundle CustomResourceDefinition DeviceClass FlowSchema IPAddress IngressClass
	MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace Node
	PersistentVolume PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceSlice RuntimeClass
	ServiceCIDR StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
	ValidatingWebhookConfiguration VolumeAttachment VolumeAttributesClass`)

// IsClusterScoped reports whether a kind has no namespace. For a custom kind it goes by the name.
func IsClusterScoped(group, kind string) bool {
	if IsBuiltin(group) {
		return slices.Contains(clusterScoped, kind)
	}
	return strings.HasPrefix(kind, "Cluster") && kind != "Cluster" || strings.HasSuffix(kind, "Class") && kind != "SecretProviderClass"
}

// APIs lists what a version serves by default, as Helm's .Capabilities does: group/version and
// group/version/Kind.
func APIs(version string) []string {
	current := semver.MustParse(version)
	apis := slices.Clone(extensionAPIs)
	for kind := range scheme.Scheme.AllKnownTypes() {
		if kind.Version != "v1" && kind.Version != "v2" {
			continue
		}
		object, _ := scheme.Scheme.New(kind)
		if lifecycle, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
			if _, minor := lifecycle.APILifecycleIntroduced(); int64(minor) <= int64(current.Minor()) {
				apis = append(apis, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
			}
		}
	}
	for _, api := range tables.Builtin().RemovedAPIs {
		if api.Product == "Kubernetes" && Before(version, api.Removed) {
			for _, kind := range api.Kinds {
				apis = append(apis, api.APIVersion, api.APIVersion+"/"+kind)
			}
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
