package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
)

// Selects reports whether a label selector matches. An absent or empty one matches everything.
func Selects(selector document.Map, set map[string]string) bool {
	if len(selector) == 0 {
		return true
	}
	var typed metav1.LabelSelector
	if document.Convert(selector, &typed) != nil {
		return false
	}
	compiled, err := metav1.LabelSelectorAsSelector(&typed)
	return err == nil && compiled.Matches(labels.Set(set))
}

// Placement is how a pod stands to a node.
type Placement struct {
	// Selected is set when the pod's hard constraints admit the node as it is described.
	Selected bool `json:"selected"`
	// Possible is set when they would, had it labels that the description says nothing about.
	Possible  bool `json:"possible"`
	Tolerated bool `json:"tolerated"`
}

// Place matches a pod against each node with the scheduler's own helpers. A label is known to be
// absent from a node only if it is a control-plane role, or another node has it.
func Place(spec corev1.PodSpec, nodes []corev1.Node) []Placement {
	known := map[string]bool{"node-role.kubernetes.io/control-plane": true, "node-role.kubernetes.io/master": true}
	names := map[string]bool{}
	for _, node := range nodes {
		names[node.Name] = true
		for key := range node.Labels {
			known[key] = true
		}
	}
	exact := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: spec})
	relaxed := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: onlyKnown(spec, known, names)})
	placements := make([]Placement, len(nodes))
	for i, node := range nodes {
		given := node.Labels
		node.Labels = map[string]string{corev1.LabelOSStable: "linux", corev1.LabelHostname: node.Name}
		maps.Copy(node.Labels, given)
		p := &placements[i]
		p.Selected, _ = exact.Match(&node)
		p.Possible, _ = relaxed.Match(&node)
		if p.Possible = p.Possible || p.Selected; spec.NodeName != "" {
			p.Selected = node.Name == spec.NodeName
			p.Possible = p.Selected || !names[spec.NodeName]
		}
		_, repelled := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, spec.Tolerations, func(taint *corev1.Taint) bool {
			// nodeName bypasses the scheduler, but not eviction.
			return taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && spec.NodeName == ""
		}, true)
		p.Tolerated = !repelled
	}
	return placements
}

func onlyKnown(spec corev1.PodSpec, known, names map[string]bool) corev1.PodSpec {
	spec = *spec.DeepCopy()
	maps.DeleteFunc(spec.NodeSelector, func(key, value string) bool { return !known[key] || document.IsUnknown(value) })
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return spec
	}
	terms := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	for i := range terms {
		terms[i].MatchFields = slices.DeleteFunc(terms[i].MatchFields, func(r corev1.NodeSelectorRequirement) bool {
			return slices.ContainsFunc(r.Values, func(name string) bool { return !names[name] })
		})
		terms[i].MatchExpressions = slices.DeleteFunc(terms[i].MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
			return !known[r.Key] || document.IsUnknown(strings.Join(r.Values, ""))
		})
		if len(terms[i].MatchExpressions)+len(terms[i].MatchFields) == 0 { // to the scheduler an empty term matches nothing
			spec.Affinity = nil
		}
	}
	return spec
}
