package fetch

import (
	"context"
	"sync"
)

// A lock is a mutex, or with more room a semaphore, that a cancelled caller stops waiting for.
type lock chan struct{}

func (l lock) acquire(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }

// A memo does the work for each key once. The zero value is ready to use.
type memo[K comparable, V any] struct{ cells sync.Map }

type cell[V any] struct {
	lock
	done  bool
	value V
	err   error
}

func (m *memo[K, V]) do(ctx context.Context, key K, work func() (V, error)) (V, error) {
	stored, _ := m.cells.LoadOrStore(key, &cell[V]{lock: make(lock, 1)})
	c := stored.(*cell[V])
	if err := c.acquire(ctx); err != nil {
		return *new(V), err
	}
	defer c.release()
	if !c.done {
		c.value, c.err = work()
		// One caller's cancellation is no answer for the next.
		c.done = c.err == nil || ctx.Err() == nil
	}
	return c.value, c.err
}
