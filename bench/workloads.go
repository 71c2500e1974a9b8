package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"
)

func (b *bench) comparisons() []comparison {
	fleet, edited := b.fleet("fleet", 4, 40), b.fleet("edited", 4, 40)
	cozystack := b.workload("cozystack", func(dir string) []string { return []string{b.shared + "/corpus/checkout", "cozystack", dir} })
	small := b.workload("small", func(dir string) []string {
		return []string{"sh", "-c", `mkdir "$1" && tar -xf "$2"/charts/podinfo-*.tgz -C "$1" --strip-components=1`, "sh", dir, b.shared}
	})
	kubeLinter := &job{name: "kube-linter", workload: cozystack, commands: [][]string{{"kube-linter", "lint", "packages"}}, done: regexp.MustCompile(`lint errors`)}
	version := &job{workload: small, commands: [][]string{{b.seatrial, "version"}}, done: regexp.MustCompile(`^seatrial `)}
	return []comparison{
		{name: "fleet, empty cache", work: b.lint(fleet), against: flate(fleet), maxRatio: 0.25, maxMiB: 300},
		{name: "fleet, warm cache", work: b.lint(fleet).warmed(), against: flate(fleet).warmed(), maxRatio: 0.2},
		{name: "fleet, after an edit", work: b.lint(edited).warmed().editing(), against: flate(fleet).warmed(), maxRatio: 0.3},
		{name: "cozystack, empty cache", work: b.lint(cozystack), against: kubeLinter, maxRatio: 0.6},
		{name: "fleet, `--base`, empty cache", work: b.lint(edited, "--base", "HEAD").editing(), against: b.lint(fleet), maxRatio: 1.3},
		{name: "40 clusters of 49 releases", work: b.lint(b.fleet("wide", 40, 40)), against: b.lint(fleet), maxRatio: 11, maxMiB: 1024},
		{name: "4 clusters of 409 releases", work: b.lint(b.fleet("deep", 4, 400)), against: b.lint(fleet), maxRatio: 11, maxMiB: 1024},
		{name: "one small chart", work: b.lint(small), maxWall: 200 * time.Millisecond},
		{name: "`seatrial version`", work: version, maxWall: 50 * time.Millisecond},
	}
}

// workload makes a directory the first time that it is asked for.
func (b *bench) workload(name string, command func(dir string) []string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		dir := filepath.Join(b.scratch, name)
		args := command(dir)
		if output, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", args[0], err, output)
		}
		return dir, nil
	})
}

func (b *bench) fleet(name string, clusters, apps int) func() (string, error) {
	return b.workload(name, func(dir string) []string {
		return []string{b.shared + "/bin/make-fleet", dir, fmt.Sprint(clusters), fmt.Sprint(apps)}
	})
}

func (b *bench) lint(workload func() (string, error), flags ...string) *job {
	return &job{
		name: "plain run of the fleet", workload: workload, commands: [][]string{append([]string{b.seatrial, "lint", "--offline"}, flags...)},
		done: regexp.MustCompile(`: [1-9]\d* rendered, \d+ partly rendered, \d+ skipped\n`), // and none failed
	}
}

func flate(fleet func() (string, error)) *job {
	j := &job{name: "flate", workload: fleet, done: regexp.MustCompile(`[1-9]\d* passed`)}
	for cluster := range 4 {
		j.commands = append(j.commands, []string{"flate", "test", "all", "--path", fmt.Sprintf("clusters/c%02d", cluster)})
	}
	return j
}

func (j *job) warmed() *job {
	j.name, j.warm = j.name+", warm", true
	return j
}

var replicas = regexp.MustCompile(`replicaCount: \d+`)

// editing gives one application a value that no earlier run has seen.
func (j *job) editing() *job {
	count := 10
	j.edit = func(dir string) error {
		count++
		file := filepath.Join(dir, "apps/app-0007/release.yaml")
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		return os.WriteFile(file, replicas.ReplaceAll(text, fmt.Append(nil, "replicaCount: ", count)), 0o600)
	}
	return j
}
