package keys

import (
	"slices"
	"strconv"

	"github.com/memo/memo/internal/redact"
)

// HasSecret reports whether memo would redact any part of the value, after any of the
// names that lead to that part.
func (f Found) HasSecret() bool {
	const maxVisits = 200_000 // past which it is safer to say yes
	type visit struct {
		*value
		name string
	}
	seen := map[visit]bool{}
	var secret func(v *value, name string) bool
	secret = func(v *value, name string) bool {
		if seen[visit{v, name}] {
			return false
		}
		if seen[visit{v, name}] = true; len(seen) > maxVisits {
			return true
		}
		for inner, c := range v.children {
			if secret(c.value, name) || secret(c.value, v.label(inner)) {
				return true
			}
		}
		return v.children == nil && (isRedacted(v.text) || isRedacted(strconv.Quote(name)+": "+strconv.Quote(v.text)))
	}
	return slices.ContainsFunc(f.names, func(name string) bool { return secret(f.value, name) })
}

func isRedacted(text string) bool { return redact.Text(text) != text }

// label is what a child is called: nothing in a list, and X in {name: X, value: …}.
func (v *value) label(name string) string {
	if sibling, found := v.children["name"]; found && name == "value" {
		return sibling.text
	}
	if v.kind == "list" {
		return ""
	}
	return name
}
