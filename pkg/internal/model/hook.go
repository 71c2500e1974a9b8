package model

import (
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/release"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
)

// Hook is an object's hook annotations as Helm reads them.
type Hook struct {
	Events []string `json:"events"`
	// Policies holds before-hook-creation where the object sets none, as that is Helm's default.
	Policies []string `json:"policies"`
	Weight   int      `json:"weight"`
	// Order is its position among the hooks of its release.
	Order int `json:"order"`
	// Unknown lists the events that Helm does not know; one is enough for it to drop the object.
	Unknown []string `json:"unknown"`
	// Renamed is set when it has another name in each revision.
	Renamed bool `json:"renamed"`
	// Varies is set when it has other content in each revision.
	Varies bool `json:"varies"`
}

var hookEvents = []release.HookEvent{
	release.HookPreInstall, release.HookPostInstall, release.HookPreUpgrade, release.HookPostUpgrade,
	release.HookPreDelete, release.HookPostDelete, release.HookPreRollback, release.HookPostRollback,
	release.HookTest, "test-success",
}

// DescribeHook returns nil for annotations that do not make a hook.
func DescribeHook(annotations document.Map) *Hook {
	if _, ok := annotations[release.HookAnnotation]; !ok {
		return nil
	}
	list := func(key string) []string {
		items := strings.Split(strings.ToLower(annotations.Str(key)), ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items
	}
	hook := &Hook{Events: list(release.HookAnnotation), Policies: []string{release.HookBeforeHookCreation.String()}}
	hook.Weight, _ = strconv.Atoi(annotations.Str(release.HookWeightAnnotation)) // Helm too reads a bad weight as 0
	if _, ok := annotations[release.HookDeleteAnnotation]; ok {
		hook.Policies = list(release.HookDeleteAnnotation)
	}
	for _, event := range hook.Events {
		if !slices.Contains(hookEvents, release.HookEvent(event)) {
			hook.Unknown = append(hook.Unknown, event)
		}
	}
	return hook
}

// Deploys reports whether the hook runs other than on request.
func (h *Hook) Deploys() bool {
	return len(h.Unknown) == 0 && slices.ContainsFunc(h.Events, func(event string) bool { return !strings.HasPrefix(event, "test") })
}

// AtInstall reports whether a first install creates the object.
func (o *Object) AtInstall() bool {
	return o.Hook == nil || slices.Contains(o.Hook.Events, "pre-install") || slices.Contains(o.Hook.Events, "post-install")
}
