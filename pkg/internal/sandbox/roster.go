package sandbox

import (
	"slices"
	"sync"
	"time"
)

// roster shares out the workers. It keeps work on one bundle with one worker while there is other
// work for the others, so that a chart is seldom sent and loaded twice.
type roster struct {
	mu      sync.Mutex
	idle    []*process
	spare   int
	waiting []waiter
	// last holds the worker that was last given each bundle.
	last map[[32]byte]*process
}

type waiter struct {
	bundle [32]byte
	turn   chan *process
}

// A further worker takes longer to start than a few small tasks take, so it joins only for a queue
// of this length, or after this wait.
const (
	longQueue = 5
	longWait  = 80 * time.Millisecond
)

func newRoster(size int) *roster {
	return &roster{idle: []*process{{}}, spare: size - 1, last: map[[32]byte]*process{}}
}

// take waits for a worker, which must be released.
func (r *roster) take(bundle [32]byte) *process {
	turn := make(chan *process, 1)
	r.mu.Lock()
	if len(r.idle) == 0 {
		r.waiting = append(r.waiting, waiter{bundle, turn})
		wait := longWait
		if len(r.waiting) >= longQueue {
			wait = 0
		}
		if r.spare > 0 {
			defer time.AfterFunc(wait, r.grow).Stop()
		}
	} else {
		i := max(slices.Index(r.idle, r.last[bundle]), 0)
		r.last[bundle] = r.idle[i]
		turn <- r.idle[i]
		r.idle = slices.Delete(r.idle, i, i+1)
	}
	r.mu.Unlock()
	return <-turn
}

func (r *roster) grow() {
	r.mu.Lock()
	r.spare--
	joins := r.spare >= 0
	if r.mu.Unlock(); joins {
		r.release(&process{})
	}
}

func (r *roster) release(worker *process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) == 0 {
		r.idle = append(r.idle, worker)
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
