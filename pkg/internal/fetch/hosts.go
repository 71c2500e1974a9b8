package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418"}

func portOf(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func isLoopback(u *url.URL) bool {
	return u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

func allows(patterns []string, u *url.URL) bool {
	name := strings.ToLower(u.Hostname())
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		allowed := url.URL{Host: strings.ToLower(pattern)}
		if allowed.Port() != "" && allowed.Port() != portOf(u) {
			return false
		}
		if domain, ok := strings.CutPrefix(allowed.Hostname(), "*."); ok {
			return strings.HasSuffix(name, "."+domain)
		}
		return name == allowed.Hostname()
	})
}

// hosts decides which hosts may be contacted, and remembers those that cannot be.
type hosts struct {
	allowed []string
	slots   lock
	states  sync.Map // route to *hostState
}

// A route includes the means, because git and each TLS configuration can fare differently with one host.
type route struct {
	via          any
	scheme, host string
}

type hostState struct {
	first   lock
	reached atomic.Bool
	failure atomic.Pointer[hostError]
}

// contact runs attempt if the host is allowed and not known to be down. Attempts go one at a time until one
// calls reached or ends without a hostError, so that a dead host costs one timeout and not one for each chart.
func (h *hosts) contact(ctx context.Context, via any, u *url.URL, attempt func(reached func()) error) error {
	if !allows(h.allowed, u) {
		return hostError{u.Host, "is not an allowed host; see --allow-host"}
	}
	stored, _ := h.states.LoadOrStore(route{via, u.Scheme, strings.ToLower(u.Host)}, &hostState{first: make(lock, 1)})
	state := stored.(*hostState)

	if err := state.first.acquire(ctx); err != nil {
		return err
	}
	admitNext := sync.OnceFunc(state.first.release)
	defer admitNext()
	if state.reached.Load() {
		admitNext()
	}
	if err := h.slots.acquire(ctx); err != nil {
		return err
	}
	defer h.slots.release()
	if failure := state.failure.Load(); failure != nil {
		return *failure
	}

	err := attempt(func() {
		state.reached.Store(true)
		admitNext()
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[hostError](err); ok {
		state.failure.CompareAndSwap(nil, &failure)
		return *state.failure.Load()
	}
	state.reached.Store(true)
	return err
}
