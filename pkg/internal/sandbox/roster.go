package sandbox

import (
	"slices"
	"sync"
)

// roster shares out the workers. It keeps work on one bundle with one worker while there is other
// work for the others, so that a chart is seldom sent and loaded twice.
type roster struct {
	mu      sync.Mutex
	idle    []*process
	waiting []waiter
	// last holds the worker that was last given each bundle.
	last map[[32]byte]*process
}

type waiter struct {
	bundle [32]byte
	turn   chan *process
}

func newRoster(size int) *roster {
	r := &roster{last: map[[32]byte]*process{}}
	for range size {
		r.idle = append(r.idle, &process{})
	}
	return r
}

// take waits for a worker, which must be released.
func (r *roster) take(bundle [32]byte) *process {
	turn := make(chan *process, 1)
	r.mu.Lock()
	if len(r.idle) == 0 {
		r.waiting = append(r.waiting, waiter{bundle, turn})
	} else {
		i := max(slices.Index(r.idle, r.last[bundle]), 0)
		r.last[bundle] = r.idle[i]
		turn <- r.idle[i]
		r.idle = slices.Delete(r.idle, i, i+1)
	}
	r.mu.Unlock()
	return <-turn
}

func (r *roster) release(worker *process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) == 0 {
		r.idle = slices.Insert(r.idle, 0, worker) // ahead of those that are not started
		return
	}
	i := slices.IndexFunc(r.waiting, func(w waiter) bool { return r.last[w.bundle] == worker })
	if i < 0 {
		i = max(slices.IndexFunc(r.waiting, func(w waiter) bool { return r.last[w.bundle] == nil }), 0)
	}
	r.last[r.waiting[i].bundle] = worker
	r.waiting[i].turn <- worker
	r.waiting = slices.Delete(r.waiting, i, i+1)
}

func (r *roster) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, worker := range r.idle {
		worker.kill()
	}
}
