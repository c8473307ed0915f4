// Package reach describes what calls that did not resolve could be.
package reach

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/link"
)

// A Set holds symbols, and names that stand for every symbol so called.
type Set map[link.Target]bool

// AddMethod adds the methods of this name, whatever their type.
func (s Set) AddMethod(name string) { s[link.Target{Name: "." + name}] = true }

// AddTopLevel adds the top-level symbols of this name, whatever their file.
func (s Set) AddTopLevel(name string) { s[link.Target{Name: name}] = true }

// Has reports whether the set holds a symbol, itself or by its name.
func (s Set) Has(t link.Target) bool {
	return s[t] || s[link.Target{Name: t.Name[max(0, strings.LastIndexByte(t.Name, '.')):]}]
}
