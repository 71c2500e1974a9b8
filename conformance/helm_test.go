//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const releaseName = "trial"

// errSlow means that Helm gave up with nothing in its way: the machine was busy.
var errSlow = errors.New("helm timed out with no cause in the cluster")

var timedOut = regexp.MustCompile(`timed out waiting|deadline exceeded`)

type helm struct{ path, version string }

// findHelms resolves HELM, a list of programs separated by spaces or as in PATH.
func findHelms(ctx context.Context) ([]helm, error) {
	programs := strings.Fields(strings.Join(filepath.SplitList(os.Getenv("HELM")), " "))
	if len(programs) == 0 {
		programs = []string{"helm"}
	}
	var helms []helm
	for _, program := range programs {
		version, err := exec.CommandContext(ctx, program, "version", "--template={{.Version}}").Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w; docs/conformance.md says how to install it", program, err)
		}
		number, _, _ := strings.Cut(string(version), "+")
		helms = append(helms, helm{program, number})
	}
	return helms, nil
}

// runHelm performs an install, an upgrade or a delete. If Helm fails, the error is a fault.
func (t *trial) runHelm(ctx context.Context, action string) error {
	args := []string{action, releaseName, "--namespace=" + t.namespace, "--timeout=" + t.timeout.String()}
	if action != "delete" {
		args = append(args, t.chartDir())
		if t.wait {
			args = append(args, "--wait")
		}
	}
	ctx, cancel := context.WithTimeout(ctx, t.timeout+patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.helm.path, args...)
	// Nothing is inherited: a HELM_KUBE* variable could name somebody's real cluster.
	cmd.Env = []string{"HOME=" + t.dir, "PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + t.kubeconfig(),
		"GOGC=off"} // it exits too soon for garbage collection to pay

	// Helm deletes hooks as it gives up, so the cause has to be sought just before it can.
	cause := make(chan string, 1)
	timer := time.AfterFunc(t.timeout, func() {
		state, _ := t.workloads(ctx)
		cause <- state.blocked
	})
	defer timer.Stop()

	output, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || !errors.As(err, &exit) || exit.ExitCode() != 1:
		return fmt.Errorf("helm %s: %w: %s", action, err, output)
	case timedOut.Match(output) && !timer.Stop():
		if blocked := <-cause; blocked != "" {
			return faultf("helm %s hangs: %s", action, blocked)
		}
		return fmt.Errorf("%w: %s", errSlow, output)
	}
	_, message, _ := strings.Cut(string(output), "Error: ")
	return faultf("helm %s fails: %s", action, strings.Join(strings.Fields(message), " "))
}
