//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// generate returns distinct cases that depend on the seed alone.
func generate(seed uint64) []chartCase {
	var cases []chartCase
	seen := map[string]bool{}
	for stream, family := range []struct {
		name  string
		count int
		fill  func(*draft)
	}{
		{"crd", 60, crdCase},
		{"hooks", 70, hookCase},
		{"scheduling", 80, schedulingCase},
	} {
		// A stream each, so that a change to one family leaves the others' cases alone.
		random := rand.New(rand.NewPCG(seed, uint64(stream)))
		for made := 0; made < family.count; {
			d := &draft{random: random, chartCase: chartCase{Nodes: "k3s", Files: map[string]string{"Chart.yaml": chartFile("generated")}}}
			family.fill(d)
			if !seen[d.key()] {
				seen[d.key()] = true
				d.Name = fmt.Sprintf("generated/%s/%swait=%t", family.name, d.Name, d.Wait)
				cases = append(cases, d.chartCase)
				made++
			}
		}
	}
	return cases
}

// A draft is a case being drawn. Its name lists the choices made.
type draft struct {
	chartCase
	random *rand.Rand
}

// pick draws an option; listing one twice doubles its odds.
func (d *draft) pick(dimension string, options ...string) string {
	choice := options[d.random.IntN(len(options))]
	if choice != "" {
		d.Name += dimension + "=" + choice + ","
	}
	return choice
}

// pickFrom draws a named snippet.
func (d *draft) pickFrom(dimension string, snippets map[string]string) string {
	return snippets[d.pick(dimension, slices.Sorted(maps.Keys(snippets))...)]
}

func (d *draft) oneIn(n int) bool { return d.random.IntN(n) == 0 }

func chartFile(name string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: 0.1.0\n", name)
}

// manifest writes an object; annotations and body are whole lines.
func manifest(apiVersion, kind, name, annotations, body string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n%s%s", apiVersion, kind, name, annotations, body)
}

// hook writes the annotations of a hook, or none without events. Lists are joined
// with "+", which keeps them readable in a case's name.
func hook(events, weight, policy string) string {
	if events == "" {
		return ""
	}
	text := "  annotations:\n    helm.sh/hook: " + events + "\n"
	if weight != "" {
		text += fmt.Sprintf("    helm.sh/hook-weight: %q\n", weight)
	}
	if policy != "" {
		text += "    helm.sh/hook-delete-policy: " + policy + "\n"
	}
	return strings.ReplaceAll(text, "+", ",")
}

// workload writes a Deployment, DaemonSet or Job whose pod spec has the given extra fields.
func workload(kind, name, annotations string, fields ...string) string {
	apiVersion, body := "apps/v1", "  selector: {matchLabels: {app: "+name+"}}\n"
	if kind == "Job" {
		apiVersion, body = "batch/v1", "  backoffLimit: 0\n"
		fields = append(fields, "restartPolicy: Never")
	}
	body = "spec:\n" + body + "  template:\n    metadata: {labels: {app: " + name + "}}\n    spec:\n"
	for _, field := range append(fields, "containers: [{name: main, image: registry.example.com/app:1.0.0}]") {
		if field != "" {
			body += "      " + field + "\n"
		}
	}
	return manifest(apiVersion, kind, name, annotations, body)
}
