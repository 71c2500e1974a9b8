// Package parallel runs a function over a slice, several items at a time.
package parallel

import "golang.org/x/sync/errgroup"

// Each calls do for each item, at most limit at once.
func Each[T any](items []T, limit int, do func(T)) {
	Map(items, limit, func(item T) struct{} {
		do(item)
		return struct{}{}
	})
}

// Map is Each with the results, in the order of the items. A panic reaches the caller.
func Map[T, R any](items []T, limit int, do func(T) R) []R {
	results, panics := make([]R, len(items)), make([]any, len(items))
	var group errgroup.Group
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			defer func() { panics[i] = recover() }()
			results[i] = do(item)
			return nil
		})
	}
	_ = group.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause)
		}
	}
	return results
}
