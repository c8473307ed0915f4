package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func packageAmong(t *testing.T, files ...string) linked {
	t.Helper()
	var p linked
	p.Module.Path, p.Module.Version, p.Module.Dir = "example.com/m", "v1.0.0", t.TempDir()
	p.ImportPath, p.Dir = "example.com/m/used", filepath.Join(p.Module.Dir, "used")
	for _, name := range append(files, "used/code.go") {
		path := filepath.Join(p.Module.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestNoticesAreThoseAboveALinkedPackage(t *testing.T) {
	found := notices{}
	if err := found.add(packageAmong(t, "License.txt", "NOTICE", "notice.go", "used/COPYING", "unused/LICENSE"), ""); err != nil {
		t.Fatal(err)
	}
	want := []string{"example.com/m@v1.0.0: License.txt", "example.com/m@v1.0.0: NOTICE", "example.com/m@v1.0.0: used/COPYING"}
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWorkOfUnknownTermsStopsTheRelease(t *testing.T) {
	withC := packageAmong(t, "LICENSE")
	withC.CFiles = []string{"parser.c"}
	for want, p := range map[string]linked{"has no licence": packageAmong(t, "NOTICE", "license.go"), "has C code": withC} {
		if err := (notices{}).add(p, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
