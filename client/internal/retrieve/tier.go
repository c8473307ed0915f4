package retrieve

import (
	"path"
	"slices"
	"strings"
)

// tier orders files by how likely a question is about them.
type tier int8

const (
	source tier = iota
	example
	test
	generated
	tiers // how many there are
)

func tierOf(p string, isGenerated bool) tier {
	name := strings.ToLower(path.Base(p))
	name = strings.TrimSuffix(name, path.Ext(name))
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case isGenerated:
		return generated
	case endsIn(".test", ".spec", "_test", "-test", "-spec", ".test-d", ".cy", ".e2e"), strings.HasPrefix(name, "test_"), name == "conftest",
		inFolder(p, "test", "tests", "__tests__", "spec", "e2e", "testdata", "fixtures", "__fixtures__", "__mocks__"):
		return test
	case endsIn(".stories", ".example", ".bench"),
		inFolder(p, "example", "examples", "_examples", "demo", "demos", "samples", "bench", "benchmarks", "docs", "stories"):
		return example
	}
	return source
}

// inFolder reports whether a folder on the path has one of the names.
func inFolder(p string, names ...string) bool {
	for dir := range strings.SplitSeq(p[:max(0, strings.LastIndexByte(p, '/'))], "/") {
		if slices.Contains(names, dir) {
			return true
		}
	}
	return false
}

// factor scales a match's score, so that other code needs a far better match
// to come before source.
func (t tier) factor() float32 { return [...]float32{1, 0.45, 0.4, 0.25}[t] }

func (t tier) label() string { return [...]string{"", ", example", ", test", ", generated"}[t] }
