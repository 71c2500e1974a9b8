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
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// Trials mostly wait, so there can be more of them than cores.
	concurrency = 12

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
	slots   chan struct{} // one for each trial under way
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
	o := &observer{
		cluster: plane, kubelet: &kubelet{client: plane.client}, webhook: startWebhookServer(plane.client),
		helms: helms, slots: make(chan struct{}, concurrency),
	}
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

// observe stops at the first fault under any Helm, since the worst outcome counts.
func (o *observer) observe(ctx context.Context, c chartCase) (observation, error) {
	sample, err := o.prepare(c)
	if err != nil {
		return observation{}, err
	}
	seen := observation{Case: c.Name}
	for _, h := range o.helms {
		seen.Helm = append(seen.Helm, h.version)
	}

	var mu sync.Mutex
	run := func(h helm, play scenario) error {
		stray, err := confirm(confirmations(sample), func() error { return o.tryPatiently(ctx, c, h, play) })
		mu.Lock()
		defer mu.Unlock()
		if stray != "" {
			seen.Strays = append(seen.Strays, fmt.Sprintf("Helm %s: %s", h.version, stray))
		}
		var harm fault
		if seen.Fault == "" {
			seen.Trials++
			if errors.As(err, &harm) {
				seen.Fault, seen.Helm = string(harm), []string{h.version}
			}
		}
		return err
	}
	err = o.playAll(ctx, 1, scenarios(sample), run)
	if err == nil {
		// Side by side, installs contend for the API server, which is when races are lost.
		err = o.playAll(ctx, 4, slices.Repeat([]scenario{(*trial).install}, extraInstalls(sample)), run)
	}
	if seen.Fault != "" {
		return seen, nil
	}
	return seen, err
}

// confirm makes an attempt, and lets its fault stand only if one of the further
// attempts meets a fault too. Otherwise the fault comes back as a stray.
func confirm(further int, attempt func() error) (stray fault, err error) {
	if err := attempt(); further == 0 || !errors.As(err, &stray) {
		return "", err
	}
	for range further {
		if err := attempt(); err != nil {
			return "", err
		}
	}
	return stray, nil
}

// playAll runs each scenario under each Helm, and starts none after the first error.
func (o *observer) playAll(ctx context.Context, limit int, plan []scenario, run func(helm, scenario) error) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for _, play := range plan {
		for _, h := range o.helms {
			group.Go(func() error {
				if err := stopped.Err(); err != nil {
					return err
				}
				return run(h, play)
			})
		}
	}
	return group.Wait()
}

// tryPatiently starts over with a longer timeout when the machine was merely slow.
func (o *observer) tryPatiently(ctx context.Context, c chartCase, h helm, play scenario) error {
	o.slots <- struct{}{}
	defer func() { <-o.slots }()
	err := errSlow
	for timeout := helmTimeout; errors.Is(err, errSlow) && timeout < patience; timeout *= 3 {
		err = o.try(ctx, c, h, play, timeout)
	}
	return err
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
