// Package must ends a benchmark at its first error. It does so by a panic, which
// setup.Main recovers, so that deferred calls still stop servers and remove files.
package must

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Failure is the value of the panic.
type Failure struct{ error }

// Do fails if err is set.
func Do(err error) {
	if err != nil {
		panic(Failure{err})
	}
}

// Get returns value, unless err is set.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Hold fails with a message unless ok.
func Hold(ok bool, format string, args ...any) {
	if !ok {
		Do(fmt.Errorf(format, args...))
	}
}

// JSON encodes a value.
func JSON(value any) string { return string(Get(json.Marshal(value))) }

// Lines decodes JSON lines.
func Lines[T any](text string) (all []T) {
	for d := json.NewDecoder(strings.NewReader(text)); d.More(); {
		all = append(all, *new(T))
		Do(d.Decode(&all[len(all)-1]))
	}
	return all
}
