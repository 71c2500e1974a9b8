//go:build conformance

package conformance

import (
	"context"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

const (
	controlPlaneRole = "node-role.kubernetes.io/control-plane"
	masterRole       = "node-role.kubernetes.io/master"
)

// A node has the shape of an entry under `nodes` in .seatrial.yaml.
type node struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels"`
	Taints []taint           `json:"taints"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

var layouts = map[string][]node{
	"k3s":       withWorkers(controlPlane("true", taint{controlPlaneRole, "true", "NoSchedule"})),
	"kubeadm":   withWorkers(controlPlane("", taint{controlPlaneRole, "", "NoSchedule"})),
	"single":    {controlPlane("true")},
	"rke2":      withWorkers(controlPlane("true", taint{"CriticalAddonsOnly", "true", "NoExecute"})),
	"soft":      withWorkers(controlPlane("", taint{controlPlaneRole, "", "PreferNoSchedule"})),
	"two-taint": withWorkers(controlPlane("", taint{controlPlaneRole, "", "NoSchedule"}, taint{masterRole, "", "NoSchedule"})),
	"openshift": withWorkers(newNode("cp-1", map[string]string{controlPlaneRole: "", masterRole: ""}, taint{masterRole, "", "NoSchedule"})),
}

func newNode(name string, labels map[string]string, taints ...taint) node {
	all := map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}
	maps.Copy(all, labels)
	return node{Name: name, Labels: all, Taints: append([]taint{}, taints...)}
}

func controlPlane(roleValue string, taints ...taint) node {
	return newNode("cp-1", map[string]string{controlPlaneRole: roleValue}, taints...)
}

func withWorkers(controlPlane node) []node {
	return []node{controlPlane, newNode("worker-1", nil), newNode("worker-2", nil)}
}

// setNodes replaces the cluster's nodes. They have no address, so nothing can dial them.
func setNodes(ctx context.Context, client kubernetes.Interface, nodes []node) error {
	if err := client.CoreV1().Nodes().DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}); err != nil {
		return err
	}
	for _, n := range nodes {
		object := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: n.Labels},
			Status: corev1.NodeStatus{
				Capacity:   corev1.ResourceList{corev1.ResourcePods: resource.MustParse("5000")},
				Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			},
		}
		for _, t := range n.Taints {
			object.Spec.Taints = append(object.Spec.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
		}
		if _, err := client.CoreV1().Nodes().Create(ctx, object, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	// The scheduler and the controllers give no sign that their caches have caught up.
	time.Sleep(time.Second)
	return nil
}
