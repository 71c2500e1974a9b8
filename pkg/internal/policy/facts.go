package policy

import (
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// factsIn names the kinds of fact that an input has. Most inputs give most rules nothing to look
// at, and each rule that runs walks all objects.
func factsIn(in model.Input) map[string]bool {
	facts := map[string]bool{}
	note := func(name string, count int) {
		if count > 0 {
			facts[name] = true
		}
	}
	if c := in.Cluster; c != nil {
		note("cycles", len(c.Cycles))
		note("duplicates", len(c.Duplicates))
		note("expectedOrder", len(c.ExpectedOrder))
		note("removed", len(c.Removed))
		note("webhooks", len(c.Webhooks))
	}
	for _, unit := range in.Units {
		facts[unit.Kind] = true
		note("changes", len(unit.Changes))
		note("dependsOn", len(unit.DependsOn))
		note("problems", len(unit.Problems))
		note("reads", len(unit.Reads))
		note("variables", len(unit.Variables))
		for _, need := range unit.Needs {
			facts[need.Type+" "+need.State], facts[need.State] = true, true
		}
		if release := unit.Release; release != nil {
			note("guards", len(release.Guards))
			note("hooks", len(release.Hooks))
			note("unread", len(release.Unread))
			note("unset", len(release.Unset))
			note("violations", len(release.Rejected))
			for _, use := range release.Charts {
				facts["tabled"] = facts["tabled"] || use.Values != nil
			}
		}
		for _, o := range unit.Objects {
			note("violations", len(o.Violations))
			facts[o.Kind] = true
			facts["no namespace"] = facts["no namespace"] || o.Namespace == "" && unit.Kind == model.Kustomization
			facts["custom"] = facts["custom"] || o.Custom && o.Kind != model.HelmRelease && o.Kind != model.Kustomization
			facts["pods"] = facts["pods"] || o.Pod != nil
			facts["unserved"] = facts["unserved"] || o.Unserved != nil
			facts["beta"] = facts["beta"] || len(o.Version) > len("v1")
		}
	}
	if r := in.Repository; r != nil {
		note("problems", len(r.Problems))
		note("unlisted", len(r.Unlisted))
		note("pins", len(r.Releases)+len(r.PinSets))
		for _, chart := range r.Charts {
			note("pins", len(chart.Dependencies))
			facts["locks"] = facts["locks"] || chart.Lock != nil || len(chart.Dependencies) > 0
		}
	}
	if run := in.Run; run != nil {
		note("suppressions", len(run.Suppressions))
		note("failures", len(run.Failures))
	}
	return facts
}
