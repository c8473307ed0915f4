package workspace

import (
	"fmt"
	"slices"
	"strings"
)

// ParseType reads a type's name.
func ParseType(name string) (Type, error) { return parseName("type", name, Types()) }

// ParseState reads a state's name.
func ParseState(name string) (State, error) { return parseName("state", name, States()) }

// ParseEdge reads KIND:ID. The id may be a prefix, and is not checked.
func ParseEdge(spelling string) (Edge, error) {
	name, id, _ := strings.Cut(spelling, ":")
	kind, err := parseName("edge", name, EdgeKinds())
	return Edge{Kind: kind, To: id}, err
}

func parseName[T ~string](what, name string, known []T) (T, error) {
	value := T(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
	if !slices.Contains(known, value) {
		return "", unknown(what, T(name), known)
	}
	return value, nil
}

func unknown[T ~string](what string, got T, known []T) error {
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q; use one of: %s", what, got, strings.Join(names, ", "))
}
