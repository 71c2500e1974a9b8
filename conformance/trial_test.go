//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
)

// A fault is harm that a chart came to. Any other error is the harness's own.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

// A trial is one release of one case by one Helm, in a namespace and API groups of its own.
type trial struct {
	*cluster
	helm      helm
	dir       string
	namespace string
	wait      bool
	timeout   time.Duration
	script    *script

	revision int
	objects  []object                              // of the latest revision
	earlier  map[string]*unstructured.Unstructured // as the previous step left them
}

func (t *trial) chartDir() string { return filepath.Join(t.dir, "chart") }

func (t *trial) has(match func(object) bool) bool { return slices.ContainsFunc(t.objects, match) }

func (t *trial) hasHook(action string) bool {
	return t.has(func(o object) bool { return o.runsAt(action) > 0 })
}

func (t *trial) install(ctx context.Context) error { return t.step(ctx, "install") }

// lifecycle takes the release from install to uninstall, and stops at the first fault.
func (t *trial) lifecycle(ctx context.Context) error {
	actions := []string{"install", "upgrade"}
	if t.has(func(o object) bool { return o.runsAt("upgrade") > 0 && o.runsAt("install") == 0 }) {
		// Such a hook meets its own leftovers only on the second upgrade.
		actions = append(actions, "upgrade")
	}
	for _, action := range actions {
		if err := t.step(ctx, action); err != nil {
			return err
		}
	}
	for _, o := range t.objects {
		if o.kind.Kind == "DaemonSet" {
			if err := t.checkCoverage(ctx, o.name); err != nil {
				return err
			}
		}
	}
	if err := t.replacePods(ctx); err != nil {
		return err
	}
	if t.hasHook("delete") {
		if err := t.perform(ctx, "delete"); err != nil {
			return err
		}
	}
	return t.checkHooksAppeared()
}

// recovery makes a hook Job fail once. The retry must then succeed and run the Job again.
func (t *trial) recovery(ctx context.Context) error {
	first := "install"
	if !t.has(func(o object) bool { return o.hookJob() && o.runsAt("install") > 0 }) {
		if err := t.perform(ctx, "install"); err != nil {
			return err
		}
		first = "upgrade"
	}
	t.script.mu.Lock()
	t.script.failNext = true
	t.script.mu.Unlock()
	var injected fault
	if err := t.perform(ctx, first); err == nil {
		return errors.New("helm succeeded although a hook Job was made to fail")
	} else if !errors.As(err, &injected) {
		return err
	}

	retry := []string{"upgrade"}
	if !t.has(func(o object) bool { return o.hookJob() && o.runsAt("upgrade") > 0 }) {
		retry = []string{"delete", "install"}
	}
	for _, action := range retry {
		var harm fault
		if err := t.perform(ctx, action); errors.As(err, &harm) {
			return faultf("after a hook Job failed once, %s", harm)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) step(ctx context.Context, action string) error {
	if err := t.perform(ctx, action); err != nil {
		return err
	}
	if err := t.checkObjects(ctx, action); err != nil {
		return err
	}
	return t.settle(ctx, "after "+action)
}

// perform runs Helm and checks that each hook Job ran once for each of its events.
func (t *trial) perform(ctx context.Context, action string) (err error) {
	switch action {
	case "install":
		t.revision = 1
	case "upgrade":
		t.revision++
	}
	if t.objects, err = intent(t.chartDir(), t.namespace, t.revision); err != nil {
		return err
	}
	before := t.script.runs()
	if err := t.runHelm(ctx, action); err != nil {
		return err
	}
	after := t.script.runs()
	for _, o := range t.objects {
		if o.hookJob() && after[o.name]-before[o.name] < o.runsAt(action) {
			return faultf("helm %s succeeds without running %s", action, o)
		}
	}
	return nil
}

// checkObjects looks for objects that silently went missing or lost their contents.
func (t *trial) checkObjects(ctx context.Context, action string) error {
	for _, o := range t.objects {
		now, err := t.get(ctx, o)
		if err != nil {
			return err
		}
		earlier := t.earlier[o.String()]
		t.earlier[o.String()] = now

		due := len(o.events) == 0 || o.runsAt(action) > 0
		switch {
		case now == nil && o.lasting() && (due || earlier != nil):
			return faultf("after %s, %s is missing", action, o)
		case now == nil || earlier == nil:
		case o.holdsState() && now.GetUID() != earlier.GetUID():
			return faultf("%s deletes and recreates %s", action, o)
		case o.kind.Kind == "Secret" && !reflect.DeepEqual(now.Object["data"], earlier.Object["data"]):
			return faultf("%s replaces the data of %s", action, o)
		}
	}
	return nil
}

// checkHooksAppeared finds hooks whose event never came, because Helm does not know it.
func (t *trial) checkHooksAppeared() error {
	runs := t.script.runs()
	for _, o := range t.objects {
		if o.hookJob() && runs[o.name] == 0 || o.lasting() && t.earlier[o.String()] == nil {
			return faultf("%s is never created", o)
		}
	}
	return nil
}

// get returns nil for an object that is absent or on its way out.
func (t *trial) get(ctx context.Context, o object) (*unstructured.Unstructured, error) {
	live, err := t.endpoint(o).Get(ctx, o.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && live.GetDeletionTimestamp() != nil {
		return nil, nil
	}
	return live, err
}

func (t *trial) endpoint(o object) dynamic.ResourceInterface {
	if o.clusterScoped() {
		return t.dynamic.Resource(o.resource())
	}
	return t.dynamic.Resource(o.resource()).Namespace(t.namespace)
}

// cleanUp removes only what would keep the control plane busy or slow down
// discovery. Deleting the namespace would cost more than the trial did.
func (t *trial) cleanUp(ctx context.Context) error {
	background := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	var errs []error
	for _, o := range t.objects {
		switch {
		case o.kind.Kind == "DaemonSet":
			errs = append(errs, t.endpoint(o).DeleteCollection(ctx, background, metav1.ListOptions{}))
		case o.webhook() || o.kind.Kind == crdKind || o.kind.Kind == "Deployment" || o.kind.Kind == "Job":
			if err := t.endpoint(o).Delete(ctx, o.name, background); !apierrors.IsNotFound(err) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}
