package model

import "github.com/seatrial-dev/seatrial/pkg/internal/document"

// Pod describes the pods of a workload.
type Pod struct {
	// Path leads to the pod spec in the object.
	Path document.Path `json:"path"`
	// Scheduling holds the fields of the pod spec that decide its nodes.
	Scheduling document.Map `json:"scheduling"`
	// HostAccess is set when it mounts a host path or shares a host namespace.
	HostAccess bool `json:"hostAccess"`
	// Idle is set when it is scaled to zero or suspended.
	Idle   bool     `json:"idle"`
	Images []string `json:"images"`
	// Uses lists what must exist for it to start.
	Uses []Use `json:"uses"`
	// TolerationsKey leads to the value that sets its tolerations, where its chart has one.
	TolerationsKey document.Path     `json:"tolerationsKey"`
	Labels         map[string]string `json:"-"`
}

// Use is a reference from a pod to an object.
type Use struct {
	ID   string        `json:"id"`
	Path document.Path `json:"path"`
}

var podTemplates = map[[2]string]document.Path{
	{"", "Pod"}:                   {},
	{"", "ReplicationController"}: {"spec", "template"},
	{"apps", "Deployment"}:        {"spec", "template"},
	{"apps", "StatefulSet"}:       {"spec", "template"},
	{"apps", "DaemonSet"}:         {"spec", "template"},
	{"apps", "ReplicaSet"}:        {"spec", "template"},
	{"batch", "Job"}:              {"spec", "template"},
	{"batch", "CronJob"}:          {"spec", "jobTemplate", "spec", "template"},
	{"argoproj.io", "Rollout"}:    {"spec", "template"},
}

func describePod(o *Object) *Pod {
	at, ok := podTemplates[[2]string{o.Group, o.Kind}]
	template := o.Body.Map(at...)
	spec := template.Map("spec")
	if !ok || spec == nil {
		return nil
	}
	pod := &Pod{
		Path: at.With("spec"), Scheduling: document.Map{}, Labels: template.StrMap("metadata", "labels"),
		HostAccess: spec.Bool("hostNetwork") || spec.Bool("hostPID") || spec.Bool("hostIPC"),
		Idle:       o.Body.Str("spec", "replicas") == "0" || o.Body.Bool("spec", "suspend"),
	}
	for _, field := range []string{"nodeName", "nodeSelector", "tolerations", "runtimeClassName", "schedulerName"} {
		if spec[field] != nil {
			pod.Scheduling[field] = spec[field]
		}
	}
	if affinity := spec.Get("affinity", "nodeAffinity"); affinity != nil {
		pod.Scheduling["affinity"] = map[string]any{"nodeAffinity": affinity}
	}
	use := func(kind, nameKey string, path ...any) {
		if ref := spec.Map(path...); ref.Str(nameKey) != "" && !ref.Bool("optional") {
			pod.Uses = append(pod.Uses, Use{ID(kind, o.Namespace, ref.Str(nameKey)), pod.Path.With(path...).With(nameKey)})
		}
	}
	use("ServiceAccount", "serviceAccountName")
	if len(pod.Uses) == 0 {
		use("ServiceAccount", "serviceAccount")
	}
	for i, volume := range spec.Maps("volumes") {
		pod.HostAccess = pod.HostAccess || volume["hostPath"] != nil
		use("Secret", "secretName", "volumes", i, "secret")
		use("ConfigMap", "name", "volumes", i, "configMap")
		use("PersistentVolumeClaim", "claimName", "volumes", i, "persistentVolumeClaim")
		for j := range volume.List("projected", "sources") {
			use("Secret", "name", "volumes", i, "projected", "sources", j, "secret")
			use("ConfigMap", "name", "volumes", i, "projected", "sources", j, "configMap")
		}
	}
	for _, list := range []string{"initContainers", "containers"} {
		for i, container := range spec.Maps(list) {
			pod.Images = append(pod.Images, container.Str("image"))
			for j := range container.List("envFrom") {
				use("Secret", "name", list, i, "envFrom", j, "secretRef")
				use("ConfigMap", "name", list, i, "envFrom", j, "configMapRef")
			}
			for j := range container.List("env") {
				use("Secret", "name", list, i, "env", j, "valueFrom", "secretKeyRef")
				use("ConfigMap", "name", list, i, "env", j, "valueFrom", "configMapKeyRef")
			}
		}
	}
	return pod
}
