package discover

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// stated is something that a file says about the clusters near it.
type stated struct {
	file, topic string
	values      []string
}

const (
	fluxVersion       = "flux"
	kubernetesVersion = "kubernetes"
	bootstrapReleases = "bootstrap"
	untainted         = "untainted"
)

var versionMarks = []struct {
	topic, sign string
	pattern     string
}{
	{fluxVersion, "# Flux Version", `^# Flux Version: v(2\.\d+)`},
	{fluxVersion, "fluxcd/flux-manifests", `(?s)^.{0,200}?\btag: ["']?v(2\.\d+)`},
	{fluxVersion, "distribution:", `(?s)^.{0,200}?\bversion: ["']?v?(2\.\d+)`},
	{kubernetesVersion, "kind: KubernetesUpgrade", `(?s)^.{0,400}?\bversion: ["']?v(1\.\d+\.\d+)`},
	{kubernetesVersion, "siderolabs/kubelet:", `^\S+:v(1\.\d+\.\d+)`},
	{kubernetesVersion, "\nkubernetesVersion:", `^\s*\S+ ["']?v(1\.\d+\.\d+)`},
	{kubernetesVersion, "apiVersion: upgrade.cattle.io", `(?s)^.{0,800}?\bversion: ["']?v(1\.\d+\.\d+)\+(?:k3s|rke2)`},
}

var helmfileRelease = regexp.MustCompile(`(?m)^ {0,4}(?:- name|  chart): +["']?(?:\S*/)?([\w.-]+)`)

func versionsIn(name string, text []byte) (facts []stated) {
	for _, mark := range versionMarks {
		at := bytes.Index(text, []byte(mark.sign))
		if at < 0 || mark.sign == "distribution:" && !bytes.Contains(text, []byte("FluxInstance")) && !bytes.Contains(text, []byte("flux-instance")) {
			continue
		}
		if match := regexp.MustCompile(mark.pattern).FindSubmatch(text[at:]); match != nil {
			facts = append(facts, stated{name, mark.topic, []string{kube.Plain(string(match[1]))}})
		}
	}
	return facts
}

var keyStart = regexp.MustCompile(`^[ \t"'-]*[\w.-]*$`)

func (x *Index) untaintedIn(name string, text []byte) (facts []stated) {
	if bytes.Contains(text, []byte("openAPIV3Schema")) { // CRDs are long, and name every cloud
		return nil
	}
	for provider, marks := range x.Tables.UntaintedMarks {
		for _, mark := range marks {
			// A comment or a description only mentions it.
			if before, _, found := bytes.Cut(text, []byte(mark)); found && keyStart.Match(before[bytes.LastIndexByte(before, '\n')+1:]) {
				facts = append(facts, stated{name, untainted, []string{provider}})
			}
		}
	}
	return facts
}

// Untainted names the platforms without a tainted control plane that any file points to.
func (x *Index) Untainted() string {
	everything := &Entry{Dir: "."}
	x.addContext([]*Entry{everything})
	return everything.Untainted
}

// helmfiles reads by text, because a helmfile may be a template.
func (x *Index) helmfiles() (found []stated) {
	for _, name := range x.Repo.Paths() {
		if !strings.Contains(name, "helmfile") || !strings.Contains(name, "bootstrap") || !tree.IsYAML(strings.TrimSuffix(name, ".gotmpl")) {
			continue
		}
		text, _ := x.Repo.Text(name)
		_, releases, _ := bytes.Cut(append([]byte("\n"), text...), []byte("\nreleases:"))
		before, _, _ := strings.Cut(name, "bootstrap")
		fact := stated{file: path.Join(before, "bootstrap"), topic: bootstrapReleases}
		for _, match := range helmfileRelease.FindAllSubmatch(releases, -1) {
			fact.values = append(fact.values, string(match[1]))
		}
		found = append(found, fact)
	}
	return found
}

// addContext gives each entry what the nearest files say, leaving out those of other entries.
func (x *Index) addContext(entries []*Entry) {
	facts := slices.Concat(x.facts, x.helmfiles())
	for _, entry := range entries {
		nearest := func(topic string) (values []string) {
			dirs := ancestors(entry.Dir + "/")
			for i := len(dirs) - 1; i >= 0 && values == nil; i-- {
				for _, fact := range facts {
					foreign := !tree.Within(fact.file, entry.Dir) && slices.ContainsFunc(entries, func(e *Entry) bool { return tree.Within(fact.file, e.Dir) })
					if fact.topic == topic && tree.Within(fact.file, dirs[i]) && !foreign && !IsSample(tree.Rel(fact.file, dirs[i])) {
						values = append(values, fact.values...)
					}
				}
			}
			slices.Sort(values)
			return slices.Compact(values)
		}
		// Files that disagree say nothing.
		if versions := nearest(fluxVersion); len(versions) == 1 {
			entry.FluxVersion = versions[0]
		}
		if versions := nearest(kubernetesVersion); len(versions) == 1 {
			entry.KubernetesVersion = versions[0]
		}
		entry.Untainted = strings.Join(nearest(untainted), ", ")
		entry.Bootstrapped = nearest(bootstrapReleases)
	}
}
