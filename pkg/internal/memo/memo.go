// Package memo computes each value once, however many goroutines ask for it.
package memo

import "sync"

// Map remembers the result of a computation for each key. The zero Map is ready to use.
type Map[K comparable, V any] struct{ results sync.Map }

// Get returns the result for key, calling compute if nobody has.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	result, ok := m.results.Load(key)
	if !ok {
		result, _ = m.results.LoadOrStore(key, sync.OnceValues(compute))
	}
	return result.(func() (V, error))()
}

// Must is Get for a computation that cannot fail.
func (m *Map[K, V]) Must(key K, compute func() V) V {
	value, _ := m.Get(key, func() (V, error) { return compute(), nil })
	return value
}
