//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// Trials mostly wait, so there can be more of them than cores.
	concurrency = 10
	// Installs by each Helm before a chart that could race is called clean.
	raceRepeats = 10

	helmTimeout = 8 * time.Second
	podStartup  = 500 * time.Millisecond
	// The API server holds the first write to a new CRD for two seconds. A webhook
	// that started faster than that would win races that real ones lose.
	webhookStartup = 8 * time.Second
)

// An observer installs cases on one control plane.
type observer struct {
	cluster *cluster
	kubelet *kubelet
	webhook webhookServer
	helms   []helm
	trials  atomic.Int64
}

// observeAll records what happens to each case. With no case it starts nothing.
func observeAll(ctx context.Context, dir string, cases []chartCase, book *record) error {
	if len(cases) == 0 {
		return nil
	}
	helms, err := findHelms(ctx)
	if err != nil {
		return err
	}
	plane := &cluster{dir: dir}
	defer plane.stop()
	if err := plane.start(ctx); err != nil {
		return err
	}
	o := &observer{cluster: plane, kubelet: &kubelet{client: plane.client}, webhook: startWebhookServer(plane.client), helms: helms}
	defer o.webhook.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go o.kubelet.run(ctx)

	// Nodes belong to the whole cluster, so layouts take turns.
	var errs []error
	for _, layout := range slices.Sorted(maps.Keys(layouts)) {
		batch := slices.DeleteFunc(slices.Clone(cases), func(c chartCase) bool { return c.Nodes != layout })
		if len(batch) == 0 {
			continue
		}
		log.Printf("observing %d cases on %s nodes", len(batch), layout)
		if err := setNodes(ctx, plane.client, layouts[layout]); err != nil {
			return err
		}
		errs = append(errs, o.observeBatch(ctx, batch, book))
	}
	return errors.Join(errs...)
}

func (o *observer) observeBatch(ctx context.Context, cases []chartCase, book *record) error {
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, c := range cases {
		group.Go(func() error {
			seen, err := o.observe(ctx, c)
			if err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
			return book.add(c, seen)
		})
	}
	return group.Wait()
}

type scenario func(*trial, context.Context) error

// observe stops at the first fault under any Helm, since the worst outcome counts.
func (o *observer) observe(ctx context.Context, c chartCase) (observation, error) {
	plan, err := o.plan(c)
	if err != nil {
		return observation{}, err
	}
	seen := observation{Case: c.Name}
	for _, play := range plan {
		for _, h := range o.helms {
			seen.Trials++
			err := o.try(ctx, c, h, play, helmTimeout)
			for timeout := 3 * helmTimeout; errors.Is(err, errSlow) && timeout < patience; timeout *= 3 {
				err = o.try(ctx, c, h, play, timeout)
			}
			var harm fault
			if errors.As(err, &harm) {
				seen.Fault, seen.Helm = string(harm), []string{h.version}
				return seen, nil
			}
			if err != nil {
				return seen, err
			}
		}
	}
	for _, h := range o.helms {
		seen.Helm = append(seen.Helm, h.version)
	}
	return seen, nil
}

// plan chooses scenarios by what the chart contains, never by what it is expected to do.
func (o *observer) plan(c chartCase) ([]scenario, error) {
	t, err := o.prepare(c)
	if err != nil {
		return nil, err
	}
	plan := []scenario{(*trial).lifecycle}
	if t.has(func(o object) bool { return o.hookJob() && o.runsAt("install")+o.runsAt("upgrade") > 0 }) {
		plan = append(plan, (*trial).recovery)
	}
	repeats := 0
	switch {
	case t.has(object.webhook):
		// The slow start leaves these races little to chance.
		repeats = 1
	case t.has(object.custom):
		repeats = raceRepeats - 1
	}
	return append(plan, slices.Repeat([]scenario{(*trial).install}, repeats)...), nil
}

// prepare writes a copy of the chart with API groups that the cluster has never served.
func (o *observer) prepare(c chartCase) (*trial, error) {
	namespace := fmt.Sprintf("trial-%d", o.trials.Add(1))
	t := &trial{
		cluster: o.cluster, dir: filepath.Join(o.cluster.dir, namespace), namespace: namespace, wait: c.Wait,
		script:  &script{startup: podStartup, jobRuns: map[string]int{}},
		earlier: map[string]*unstructured.Unstructured{},
	}
	files := map[string]string{}
	for name, content := range c.Files {
		files[name] = o.webhook.redirect(strings.ReplaceAll(content, ".example.com", "."+namespace+".example.com"))
	}
	err := writeFiles(t.chartDir(), files)
	if err != nil {
		return nil, err
	}
	if t.objects, err = intent(t.chartDir(), namespace, 1); err != nil {
		return nil, err
	}
	if t.has(object.webhook) {
		t.script.startup = webhookStartup
	}
	return t, nil
}

func (o *observer) try(ctx context.Context, c chartCase, h helm, play scenario, timeout time.Duration) error {
	t, err := o.prepare(c)
	if err != nil {
		return err
	}
	defer os.RemoveAll(t.dir)
	t.helm, t.timeout = h, timeout+t.script.startup
	o.kubelet.scripts.Store(t.namespace, t.script)
	defer o.kubelet.scripts.Delete(t.namespace)

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.namespace}}
	if _, err := t.client.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{}); err != nil {
		return err
	}
	if err := t.awaitServiceAccount(ctx, t.namespace); err != nil {
		return err
	}
	outcome := play(t, ctx)
	if err := t.cleanUp(ctx); err != nil {
		return err
	}
	return outcome
}
