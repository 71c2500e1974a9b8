package discover

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// script is a file that runs Helm.
type script struct {
	name string
	text []byte
	// set lists the keys that it gives with --set.
	set []string
}

var (
	scriptName = regexp.MustCompile(`^\.github/workflows/|(^|/)(\.gitlab-ci\.yml|Makefile|Jenkinsfile|[Tt]askfile\.ya?ml|[Jj]ustfile|helmfile[^/]*(/[^/]+)?)$|\.(sh|mk)$`)
	setFlag    = regexp.MustCompile(`--set(?:-string|-file|-json|-literal)?[ =]+["']?([\w.-]+)["']?=`)
)

func (x *Index) readScripts() (scripts []script) {
	for _, name := range x.Repo.Paths() {
		// Most paths are those of manifests, which scriptName is slow to reject. Each YAML path that it accepts has one of these words.
		if tree.IsYAML(name) && !strings.Contains(name, "file") && !strings.Contains(name, ".git") || !scriptName.MatchString(name) {
			continue
		}
		s := script{name: name}
		s.text, _ = x.Repo.Text(name)
		for _, match := range setFlag.FindAllSubmatch(s.text, -1) {
			s.set = append(s.set, string(match[1]))
		}
		if s.set != nil || strings.Contains(name, "helmfile") {
			scripts = append(scripts, s)
		}
	}
	return scripts
}

// installers tells what the scripts that name a chart give it.
func (x *Index) installers(dir string) (set []string, helmfile string) {
	for _, s := range x.scripts() {
		from := path.Dir(s.name)
		if from != dir && !bytes.Contains(s.text, []byte(dir)) && (!tree.Within(dir, from) || !bytes.Contains(s.text, []byte(tree.Rel(dir, from)))) {
			continue
		}
		if set = append(set, s.set...); strings.Contains(s.name, "helmfile") {
			helmfile = s.name
		}
	}
	slices.Sort(set)
	return slices.Compact(set), helmfile
}
