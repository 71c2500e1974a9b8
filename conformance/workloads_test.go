//go:build conformance

package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// stuckAfter is how long an obstacle must last, once Helm has returned, to count as final.
const stuckAfter = 2 * time.Second

type workloadState struct {
	blocked string // why some pod cannot be created, placed or started
	ready   bool
}

// workloads reads the namespace's state. Only a visible obstacle is ever a fault:
// a busy machine can delay a pod for any length of time.
func (t *trial) workloads(ctx context.Context) (workloadState, error) {
	pods, err := t.client.CoreV1().Pods(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return workloadState{}, err
	}
	wanted, err := t.wantedPods(ctx)
	if err != nil {
		return workloadState{}, err
	}
	state := workloadState{ready: true}
	for _, want := range wanted {
		own := slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool {
			return !metav1.IsControlledBy(&pod, want.owner) || !running(pod)
		})
		if want.known && len(own) >= int(want.count) {
			continue
		}
		state.ready = false
		lacks, err := missingReference(ctx, t.client, t.namespace, want.spec)
		switch {
		case err != nil:
			return state, err
		case lacks != "":
			state.blocked = fmt.Sprintf("the pods of %s lack %s", want.name, lacks)
		case want.refusal != "":
			state.blocked = fmt.Sprintf("the pods of %s are refused: %s", want.name, want.refusal)
		}
	}
	if state.blocked == "" {
		state.blocked = unschedulable(pods.Items)
	}
	if state.blocked == "" {
		state.blocked, err = t.heldClaim(ctx)
	}
	return state, err
}

// A podDemand is a controller's wish for running pods.
type podDemand struct {
	owner   metav1.Object
	name    string
	spec    corev1.PodSpec
	count   int32
	known   bool   // the controller has worked out count
	refusal string // an admission webhook's
}

func (t *trial) wantedPods(ctx context.Context) ([]podDemand, error) {
	var wanted []podDemand
	sets, err := t.client.AppsV1().ReplicaSets(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, set := range sets.Items {
		want := podDemand{owner: &set, name: "ReplicaSet/" + set.Name, spec: set.Spec.Template.Spec, count: *set.Spec.Replicas, known: true}
		for _, condition := range set.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && strings.Contains(condition.Message, "webhook") {
				want.refusal = condition.Message
			}
		}
		wanted = append(wanted, want)
	}
	deployments, err := t.client.AppsV1().Deployments(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, d := range deployments.Items {
		if !slices.ContainsFunc(sets.Items, func(set appsv1.ReplicaSet) bool { return metav1.IsControlledBy(&set, &d) }) {
			wanted = append(wanted, podDemand{owner: &d, name: "Deployment/" + d.Name, spec: d.Spec.Template.Spec})
		}
	}
	daemons, err := t.client.AppsV1().DaemonSets(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, d := range daemons.Items {
		wanted = append(wanted, podDemand{owner: &d, name: "DaemonSet/" + d.Name, spec: d.Spec.Template.Spec,
			count: d.Status.DesiredNumberScheduled, known: d.Status.ObservedGeneration == d.Generation})
	}
	jobs, err := t.client.BatchV1().Jobs(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, job := range jobs.Items {
		if job.Status.Succeeded+job.Status.Failed == 0 {
			wanted = append(wanted, podDemand{owner: &job, name: "Job/" + job.Name, spec: job.Spec.Template.Spec})
		}
	}
	return wanted, nil
}

func unschedulable(pods []corev1.Pod) string {
	for _, pod := range pods {
		for _, condition := range pod.Status.Conditions {
			// A claim that is only waiting to be bound clears by itself.
			if condition.Reason == corev1.PodReasonUnschedulable && !strings.Contains(condition.Message, "unbound") {
				reason, _, _ := strings.Cut(condition.Message, ". ")
				return "a pod stays Pending: " + reason
			}
		}
	}
	return ""
}

func (t *trial) heldClaim(ctx context.Context) (string, error) {
	claims, err := t.client.CoreV1().PersistentVolumeClaims(t.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			return "PersistentVolumeClaim/" + claim.Name + " is Terminating", nil
		}
	}
	return "", nil
}

// settle waits until every pod runs, or one plainly never will.
func (t *trial) settle(ctx context.Context, when string) error {
	var blockedSince time.Time
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		state, err := t.workloads(ctx)
		switch {
		case err != nil || state.ready:
			return true, err
		case state.blocked == "":
			blockedSince = time.Time{}
		case blockedSince.IsZero():
			blockedSince = time.Now()
		case time.Since(blockedSince) > stuckAfter:
			return true, faultf("%s, %s", when, state.blocked)
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for pods %s: %w", when, err)
	}
	return nil
}

// replacePods finds workloads that run only as long as their first pod does.
func (t *trial) replacePods(ctx context.Context) error {
	if err := t.client.CoreV1().Pods(t.namespace).DeleteCollection(ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{}); err != nil {
		return err
	}
	return t.settle(ctx, "after its pods are deleted")
}
