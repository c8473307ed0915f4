package golang

import (
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

const (
	unixes  = " aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris "
	systems = unixes + "js nacl plan9 wasip1 windows zos "
	cpus    = " 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc ppc64 ppc64le riscv riscv64 s390x sparc64 wasm "

	// maxFreeTags bounds the search for a build that has two files.
	maxFreeTags = 6
)

func among(list, tag string) bool { return strings.Contains(list, " "+tag+" ") }

// buildConstraint joins a file's //go:build line to what its name says.
func buildConstraint(file string, f *facts.File) constraint.Expr {
	build, err := constraint.Parse(f.Value(facts.GoBuild))
	if err != nil {
		build = nil
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	for _, list := range [...]string{cpus, systems} {
		if last := len(words) - 1; last > 0 && among(list, words[last]) {
			build, words = and(build, &constraint.TagExpr{Tag: words[last]}), words[:last]
		}
	}
	return build
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// ignored reports whether a file is a script, built only when named.
func (f *file) ignored() bool {
	tag, ok := f.build.(*constraint.TagExpr)
	return ok && tag.Tag == "ignore"
}

// compatible reports whether some build has both files.
func compatible(x, y constraint.Expr) bool {
	if x == nil || y == nil {
		return true
	}
	both := and(x, y)
	// The tags named, and one of each kind that stands for the rest.
	oses, archs, free := []string{"other", "other unix"}, []string{"other"}, []string(nil)
	both.Eval(func(tag string) bool {
		switch {
		case among(systems, tag):
			oses = append(oses, tag)
		case among(cpus, tag):
			archs = append(archs, tag)
		case tag != "unix" && !slices.Contains(free, tag):
			free = append(free, tag)
		}
		return false
	})
	if len(free) > maxFreeTags {
		return true
	}
	for _, os := range slices.Compact(slices.Sorted(slices.Values(oses))) {
		for _, arch := range slices.Compact(slices.Sorted(slices.Values(archs))) {
			for set := range 1 << len(free) {
				if both.Eval(func(tag string) bool {
					i := slices.Index(free, tag)
					return tag == arch || runsOn(os, tag) || i >= 0 && set>>i&1 == 1
				}) {
					return true
				}
			}
		}
	}
	return false
}

func runsOn(os, tag string) bool {
	switch tag {
	case "unix":
		return os == "other unix" || among(unixes, os)
	case "linux":
		return os == tag || os == "android"
	case "darwin":
		return os == tag || os == "ios"
	case "solaris":
		return os == tag || os == "illumos"
	}
	return os == tag
}
