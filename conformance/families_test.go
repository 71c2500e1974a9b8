//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const widgetSpec = `spec:
  group: generated.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer}}}
`

// crdCase places a CRD and one resource of its kind.
func crdCase(d *draft) {
	d.Wait = d.oneIn(2)
	path, annotations := "templates/crd.yaml", ""
	switch place := d.pick("crd", "crds", "subchart-crds", "templates", "templates", "subchart-templates", "pre-install", "post-install"); place {
	case "crds":
		path = "crds/crd.yaml"
	case "subchart-crds", "subchart-templates":
		path = "charts/operator/" + strings.TrimPrefix(place, "subchart-") + "/crd.yaml"
		d.Files["charts/operator/Chart.yaml"] = chartFile("operator")
		d.Files["Chart.yaml"] += "dependencies: [{name: operator, version: 0.1.0}]\n"
	case "pre-install", "post-install":
		annotations = hook(place, "", "")
	}
	d.Files[path] = manifest("apiextensions.k8s.io/v1", crdKind, "widgets.generated.example.com", annotations, widgetSpec)

	annotations = ""
	if events := d.pick("resource", "", "", "pre-install", "pre-install+pre-upgrade", "post-install", "post-install+post-upgrade", "post-upgrade"); events != "" {
		weight, policy := d.pick("weight", "-5", "", "5"), d.pick("policy", "", "", "before-hook-creation", "hook-succeeded", "hook-failed")
		annotations = hook(events, weight, policy)
		// Without --wait, Helm 4 loses this race too seldom for any affordable
		// number of installs to give the same answer twice.
		if strings.HasSuffix(path, "crds/crd.yaml") && strings.Contains(events, "-install") && !strings.HasPrefix(policy, "hook-") {
			d.Wait = true
		}
	}
	widget := manifest("generated.example.com/v1", "Widget", "sample", annotations, "spec: {size: 1}\n")
	if d.pick("guard", "", "", "", "capabilities") != "" {
		widget = "{{- if .Capabilities.APIVersions.Has \"generated.example.com/v1/Widget\" }}\n" + widget + "{{- end }}\n"
	}
	d.Files["templates/widget.yaml"] = widget
}

// hookCase gives a hook Job or a Deployment one object to depend on.
func hookCase(d *draft) {
	d.Wait = d.oneIn(2)
	// The names sort before and after the Job's, which decides at equal weight.
	name := d.pick("name", "access", "runner")
	kind, body, field := d.pick("needs", "ServiceAccount", "ConfigMap", "Secret"), "", "serviceAccountName: "+name
	if kind != "ServiceAccount" {
		optional := d.pick("optional", "", "", "", "", "true") != ""
		body, field = "data: {word: d29yZA==}\n", fmt.Sprintf("volumes: [{name: data, configMap: {name: %s, optional: %t}}]", name, optional)
		if kind == "Secret" {
			field = fmt.Sprintf("volumes: [{name: data, secret: {secretName: %s, optional: %t}}]", name, optional)
		}
	}

	events := d.pick("job", "", "pre-install", "pre-install+pre-upgrade", "post-install", "post-install+post-upgrade", "pre-upgrade", "pre-delete", "post-delete")
	if events == "" {
		d.Files["templates/deployment.yaml"] = workload("Deployment", "app", "", field)
	} else {
		policies := []string{"", "before-hook-creation+hook-succeeded", "hook-succeeded+hook-failed"}
		// A delete hook would meet its leftovers only in a second release, which no scenario makes.
		if !strings.HasSuffix(events, "-delete") {
			policies = append(policies, "", "hook-succeeded", "hook-failed")
		}
		d.Files["templates/job.yaml"] = workload("Job", "migrate", hook(events, "", d.pick("job-policy", policies...)), field)
	}

	annotations := ""
	if events = d.pick("as", "", events, events, "pre-install", "pre-install+pre-upgrade", "post-install"); events != "" {
		annotations = hook(events, d.pick("weight", "-5", "-5", "", "5"),
			d.pick("policy", "", "before-hook-creation", "hook-succeeded", "before-hook-creation+hook-succeeded"))
	}
	d.Files["templates/needed.yaml"] = manifest("v1", kind, name, annotations, body)
}

// schedulingCase crosses a pod's constraints and tolerations with the nodes' labels and taints.
func schedulingCase(d *draft) {
	const (
		isControlPlane = "{matchExpressions: [{key: " + controlPlaneRole + ", operator: Exists}]}"
		isWorker       = "{matchExpressions: [{key: " + controlPlaneRole + ", operator: DoesNotExist}]}"
	)
	required := func(terms string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
	}
	tolerate := func(list string) string { return "tolerations: [" + list + "]" }

	d.Wait = d.oneIn(5)
	d.Nodes = d.pick("nodes", slices.Sorted(maps.Keys(layouts))...)
	kind := d.pick("kind", "Deployment", "Deployment", "DaemonSet")
	var selector, affinity string
	constraint := d.random.IntN(5) // both at once seldom leave any node, so that is the rare draw
	if constraint <= 2 {
		selector = d.pickFrom("selector", map[string]string{
			"role-true":  `nodeSelector: {` + controlPlaneRole + `: "true"}`,
			"role-empty": `nodeSelector: {` + controlPlaneRole + `: ""}`,
			"master":     `nodeSelector: {` + masterRole + `: ""}`,
			"hostname":   `nodeSelector: {kubernetes.io/hostname: cp-1}`,
			"linux":      `nodeSelector: {kubernetes.io/os: linux}`,
		})
	}
	if constraint >= 2 {
		affinity = d.pickFrom("affinity", map[string]string{
			"control-plane": required(isControlPlane),
			"workers":       required(isWorker),
			"either":        required(isControlPlane + ", " + isWorker),
			"role-in":       required(`{matchExpressions: [{key: ` + controlPlaneRole + `, operator: In, values: ["", "true"]}]}`),
			"not-workers":   required(`{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [worker-1, worker-2]}]}`),
			"node-name":     required(`{matchFields: [{key: metadata.name, operator: In, values: [cp-1]}]}`),
			"preferred":     "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: " + isControlPlane + "}]}}",
		})
	}
	tolerations := d.pickFrom("tolerates", map[string]string{
		"nothing":     "",
		"everything":  tolerate("{operator: Exists}"),
		"no-schedule": tolerate("{operator: Exists, effect: NoSchedule}"),
		"role":        tolerate("{key: " + controlPlaneRole + ", operator: Exists}"),
		"role-empty":  tolerate("{key: " + controlPlaneRole + ", effect: NoSchedule}"),
		"role-true":   tolerate("{key: " + controlPlaneRole + `, operator: Equal, value: "true", effect: NoSchedule}`),
		"no-execute":  tolerate("{key: " + controlPlaneRole + ", operator: Exists, effect: NoExecute}"),
		"master":      tolerate("{key: " + masterRole + ", operator: Exists, effect: NoSchedule}"),
		"both-roles":  tolerate("{key: " + controlPlaneRole + ", operator: Exists}, {key: " + masterRole + ", operator: Exists}"),
		"critical":    tolerate("{key: CriticalAddonsOnly, operator: Exists}"),
	})
	d.Files["templates/workload.yaml"] = workload(kind, "app", "", selector, affinity, tolerations)
}
