package retrieve

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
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
	stem := strings.TrimSuffix(path.Base(p), path.Ext(p))
	name, isScoped := strings.ToLower(stem), codegraph.ScopedFamily(p) != ""
	for _, root := range [...]string{"/java/", "/kotlin/"} {
		if above, _, found := strings.Cut("/"+p, root); found && isScoped {
			p = above + root // the folders below are packages, such as com/example
		}
	}
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case isGenerated:
		return generated
	case endsIn(".test", ".spec", "_test", "-test", "-spec", ".test-d", ".cy", ".e2e"), strings.HasPrefix(name, "test_"), name == "conftest",
		inFolder(p, "test", "tests", "__tests__", "spec", "e2e", "testdata", "fixtures", "__fixtures__", "__mocks__"):
		return test
	case isScoped && (name == "tests" || endsIn("_spec", "_unittest") || isTestName(stem) || slices.ContainsFunc(strings.Split(path.Dir(p), "/"), isTestName)):
		return test
	case endsIn(".stories", ".example", ".bench"),
		inFolder(p, "example", "examples", "_examples", "demo", "demos", "samples", "bench", "benches", "benchmarks", "docs", "stories"):
		return example
	}
	return source
}

// isTestName is true of CartTests, Shop.Tests and commonTest.
func isTestName(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, "s"), "Test") }

func (n *node) tier() tier {
	if n.Test {
		return max(n.file.tier, test)
	}
	return n.file.tier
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
