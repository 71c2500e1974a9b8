//go:build conformance

package conformance

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// checkCoverage compares a DaemonSet with a twin that tolerates every taint. That
// leaves it to the real controller to say which nodes the DaemonSet selects.
func (t *trial) checkCoverage(ctx context.Context, name string) error {
	daemons := t.client.AppsV1().DaemonSets(t.namespace)
	original, err := daemons.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if original.Status.DesiredNumberScheduled == 0 {
		return faultf("DaemonSet/%s gets no pod", name)
	}

	twin := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Name: name + "-twin"}, Spec: *original.Spec.DeepCopy()}
	twin.Spec.Template.Labels = map[string]string{"twin": name}
	twin.Spec.Selector = &metav1.LabelSelector{MatchLabels: twin.Spec.Template.Labels}
	twin.Spec.Template.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	if twin, err = daemons.Create(ctx, twin, metav1.CreateOptions{}); err != nil {
		return err
	}
	if err := t.settle(ctx, "beside its twin"); err != nil {
		return err
	}

	pods, err := t.client.CoreV1().Pods(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, pod := range pods.Items {
		covered := slices.ContainsFunc(pods.Items, func(other corev1.Pod) bool {
			return metav1.IsControlledBy(&other, original) && other.Spec.NodeName == pod.Spec.NodeName
		})
		if metav1.IsControlledBy(&pod, twin) && !covered {
			return faultf("DaemonSet/%s selects %s but gets no pod there", name, pod.Spec.NodeName)
		}
	}
	return nil
}
