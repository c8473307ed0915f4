package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
)

// A target is a system that memo is released for.
type target struct {
	os, arch      string
	compiler      string
	compilerFrom  string   // what to install for it
	tags, ldflags string   // for go build
	runtimes      []string // the Debian packages whose libraries get linked in
}

func targets() []target {
	// musl may be linked statically without the LGPL's duties. Its threads get
	// only 128 KB of stack unless the program asks for more.
	const static, pureGo = "-linkmode=external -extldflags '-static -Wl,-z,stack-size=8388608'", "netgo,osusergo"
	musl, mingw := []string{"musl-dev"}, []string{"mingw-w64-common"}
	return []target{
		{"linux", "amd64", "x86_64-linux-musl-gcc", "gcc and musl-dev", pureGo, static, musl},
		{"linux", "arm64", "aarch64-linux-musl-gcc", "gcc-aarch64-linux-gnu and musl-dev:arm64", pureGo, static, musl},
		{"windows", "amd64", "x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64", "", "-extldflags=-static", mingw},
		{"darwin", "amd64", "clang", "Xcode's command line tools", "", "", nil},
		{"darwin", "arm64", "clang", "Xcode's command line tools", "", "", nil},
	}
}

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) program() string {
	if t.os == "windows" {
		return "memo.exe"
	}
	return "memo"
}

// builder is the system that can build the target.
func (t target) builder() string {
	if t.os == "darwin" {
		return "darwin"
	}
	return "linux"
}

// chooseTargets fails at once on what would otherwise fail minutes later.
func chooseTargets(names []string) ([]target, error) {
	all := targets()
	var chosen []target
	for _, name := range names {
		i := slices.IndexFunc(all, func(t target) bool { return t.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown target %q: choose from %s", name, all)
		}
		chosen = append(chosen, all[i])
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(all, func(t target) bool { return t.builder() != runtime.GOOS })
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("releases are built on linux and darwin, not on %s", runtime.GOOS)
	}
	for _, t := range chosen {
		if t.builder() != runtime.GOOS {
			return nil, fmt.Errorf("%s is built on %s", t, t.builder())
		}
		if _, err := exec.LookPath(t.compiler); err != nil {
			return nil, fmt.Errorf("%s needs %s: install %s", t, t.compiler, t.compilerFrom)
		}
	}
	return chosen, nil
}
