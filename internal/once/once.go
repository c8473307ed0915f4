// Package once computes values on first use, safely from many goroutines.
package once

import "sync"

// Map holds one value for each key. The zero value is ready.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns the key's value, calling compute if it has none yet. Compute must
// not ask for the same key.
func (m *Map[K, V]) Get(key K, compute func(K) V) V {
	get, ok := m.values.Load(key)
	if !ok {
		get, _ = m.values.LoadOrStore(key, sync.OnceValue(func() V { return compute(key) }))
	}
	return get.(func() V)()
}
