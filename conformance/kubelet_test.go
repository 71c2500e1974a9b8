//go:build conformance

package conformance

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// A kubelet stands in for every node's kubelet and for a volume provisioner. It
// runs no container and gives no pod an address.
type kubelet struct {
	client    kubernetes.Interface
	scripts   sync.Map // namespace → *script
	firstSeen map[types.UID]time.Time
}

// A script says how the pods of one namespace behave, and records what they did.
type script struct {
	startup time.Duration

	mu       sync.Mutex
	failNext bool           // the next Job pod fails
	jobRuns  map[string]int // finished pods, by Job
}

func (k *kubelet) run(ctx context.Context) {
	watch := func(resource string, object runtime.Object) cache.Store {
		source := cache.NewListWatchFromClient(k.client.CoreV1().RESTClient(), resource, metav1.NamespaceAll, fields.Everything())
		informer := cache.NewSharedInformer(source, object, 0)
		go informer.RunWithContext(ctx)
		return informer.GetStore()
	}
	pods, claims := watch("pods", &corev1.Pod{}), watch("persistentvolumeclaims", &corev1.PersistentVolumeClaim{})
	k.firstSeen = map[types.UID]time.Time{}

	// A request that fails is made again on the next pass.
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var pass sync.WaitGroup
		for _, claim := range claims.List() {
			k.provision(ctx, claim.(*corev1.PersistentVolumeClaim))
		}
		for _, item := range pods.List() {
			pod := item.(*corev1.Pod)
			if pod.DeletionTimestamp != nil {
				pass.Go(func() { k.remove(ctx, pod) })
			} else if s := k.due(pod); s != nil {
				pass.Go(func() { k.start(ctx, pod.DeepCopy(), s) })
			}
		}
		pass.Wait()
	}, 200*time.Millisecond)
}

// due returns the pod's script once the pod has been on a node for the start-up time.
func (k *kubelet) due(pod *corev1.Pod) *script {
	value, ok := k.scripts.Load(pod.Namespace)
	if !ok || pod.Spec.NodeName == "" || pod.Status.Phase != corev1.PodPending {
		return nil
	}
	if k.firstSeen[pod.UID].IsZero() {
		k.firstSeen[pod.UID] = time.Now()
	}
	if s := value.(*script); time.Since(k.firstSeen[pod.UID]) >= s.startup {
		return s
	}
	return nil
}

func (k *kubelet) start(ctx context.Context, pod *corev1.Pod, s *script) {
	if lacks, err := missingReference(ctx, k.client, pod.Namespace, pod.Spec); lacks != "" || err != nil {
		return
	}
	// Held across the update, so that the record is never behind what Helm has seen.
	s.mu.Lock()
	defer s.mu.Unlock()

	owner := metav1.GetControllerOf(pod)
	ofJob := owner != nil && owner.Kind == "Job"
	switch {
	case ofJob && s.failNext:
		pod.Status.Phase = corev1.PodFailed
	case ofJob:
		pod.Status.Phase = corev1.PodSucceeded
	default:
		pod.Status.Phase = corev1.PodRunning
		pod.Status.Conditions = append(pod.Status.Conditions,
			corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()})
	}
	if _, err := k.client.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{}); err == nil && ofJob {
		s.failNext = false
		s.jobRuns[owner.Name]++
	}
}

func (k *kubelet) remove(ctx context.Context, pod *corev1.Pod) {
	_ = k.client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0))
}

// provision binds the claim, without which the scheduler places no pod that mounts it.
func (k *kubelet) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) {
	if claim.Spec.VolumeName != "" {
		return
	}
	_, _ = k.client.CoreV1().PersistentVolumes().Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: string(claim.UID)},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes: claim.Spec.AccessModes,
			Capacity:    claim.Spec.Resources.Requests,
			ClaimRef:    &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: "example.com", VolumeHandle: string(claim.UID)},
			},
		},
	}, metav1.CreateOptions{})
}

// missingReference names an object that the pod cannot start without and that does not exist.
func missingReference(ctx context.Context, client kubernetes.Interface, namespace string, spec corev1.PodSpec) (string, error) {
	for _, ref := range references(spec) {
		err := client.CoreV1().RESTClient().Get().Namespace(namespace).Resource(ref.resource).Name(ref.name).Do(ctx).Error()
		if apierrors.IsNotFound(err) {
			return ref.resource + "/" + ref.name, nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", nil
}

type reference struct{ resource, name string }

func references(spec corev1.PodSpec) []reference {
	var refs []reference
	need := func(resource, name string, optional *bool) {
		if name != "" && (optional == nil || !*optional) {
			refs = append(refs, reference{resource, name})
		}
	}
	need("serviceaccounts", spec.ServiceAccountName, nil)
	for _, volume := range spec.Volumes {
		if v := volume.ConfigMap; v != nil {
			need("configmaps", v.Name, v.Optional)
		}
		if v := volume.Secret; v != nil {
			need("secrets", v.SecretName, v.Optional)
		}
		if v := volume.PersistentVolumeClaim; v != nil {
			need("persistentvolumeclaims", v.ClaimName, nil)
		}
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, source := range container.EnvFrom {
			if r := source.ConfigMapRef; r != nil {
				need("configmaps", r.Name, r.Optional)
			}
			if r := source.SecretRef; r != nil {
				need("secrets", r.Name, r.Optional)
			}
		}
		for _, env := range container.Env {
			if env.ValueFrom == nil {
				continue
			}
			if r := env.ValueFrom.ConfigMapKeyRef; r != nil {
				need("configmaps", r.Name, r.Optional)
			}
			if r := env.ValueFrom.SecretKeyRef; r != nil {
				need("secrets", r.Name, r.Optional)
			}
		}
	}
	return refs
}

func (s *script) runs() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.jobRuns)
}
