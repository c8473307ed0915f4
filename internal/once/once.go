// Package once computes values on first use, safely from many goroutines.
package once

import "sync"

// Value is [sync.OnceValue] for a package's variable: declaring one runs nothing
// before main.
type Value[V any] struct {
	Make func() V

	once  sync.Once
	value V
}

// Get returns the value, calling Make the first time.
func (v *Value[V]) Get() V {
	v.once.Do(func() { v.value = v.Make() })
	return v.value
}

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
