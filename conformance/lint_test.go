//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
)

const helmRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: trial, namespace: default}
spec:
  interval: 10m
  chart:
    spec:
      chart: ./chart
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  install: {disableWait: %[1]t}
  upgrade: {disableWait: %[1]t}
`

// lint returns seatrial's errors and warnings on a repository that deploys the case.
// It knows only the command line and the documented JSON, as any user would.
func lint(ctx context.Context, binary, dir string, c chartCase) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := writeRepository(ctx, dir, c); err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, binary, "lint", "--offline", "--no-cache", "--format", "json")
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return nil, fmt.Errorf("seatrial: %w: %s", err, &stderr)
	}

	var report struct {
		Findings []struct{ Rule, Severity, Message string }
		Units    []struct{ Kind, Status string }
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("seatrial's report: %w", err)
	}
	var alarms []string
	for _, f := range report.Findings {
		if f.Severity == "error" || f.Severity == "warning" {
			alarms = append(alarms, f.Rule+": "+f.Message)
		}
	}
	if len(alarms) > 0 {
		return alarms, nil
	}
	// Silence about a release that was not rendered is no verdict.
	for _, unit := range report.Units {
		if unit.Kind == "HelmRelease" && unit.Status == "rendered" {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("seatrial did not render the release: %+v", report.Units)
}

func writeRepository(ctx context.Context, dir string, c chartCase) error {
	config, err := json.Marshal(map[string]any{"nodes": layouts[c.Nodes]})
	if err != nil {
		return err
	}
	if err := writeFiles(dir, map[string]string{
		".seatrial.yaml":             string(config),
		"clusters/test/release.yaml": fmt.Sprintf(helmRelease, !c.Wait),
	}); err != nil {
		return err
	}
	if err := writeFiles(filepath.Join(dir, "chart"), c.Files); err != nil {
		return err
	}
	return exec.CommandContext(ctx, "git", "init", "--quiet", dir).Run()
}
