package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
)

// The installs themselves take minutes, and are tried by .ci/release/try.
func TestVersionNamesTheCommitOfEveryKindOfBuild(t *testing.T) {
	const path, commit = "example.com/acme/memo", "0123456789abcdef0123456789abcdef01234567"
	cache := t.TempDir()
	downloads := filepath.Join(cache, "cache", "download", path, "@v")
	if err := os.MkdirAll(downloads, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"v1.2.0.ziphash": "h1:a", "v1.2.0.info": `{"Version":"v1.2.0","Origin":{"VCS":"git","Hash":"` + commit + `"}}`,
		"v1.3.0.ziphash": "h1:b", "v1.3.0.info": `{"Version":"v1.3.0"}`,
	} {
		if err := os.WriteFile(filepath.Join(downloads, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, build := range []struct{ kind, version, sum, modified, want string }{
		{"a clone at a tag", "v1.2.0", "", "false", "v1.2.0 (commit 0123456789ab)"},
		{"an edited clone", "v1.2.0+dirty", "", "true", "v1.2.0 (commit 0123456789ab, modified)"},
		{"source without git", "(devel)", "", "", "dev (commit unknown)"},
		{"a downloaded commit", "v0.0.0-20260102030405-0123456789ab", "h1:c", "", "v0.0.0-20260102030405-0123456789ab (commit 0123456789ab)"},
		{"a commit after a tag", "v1.2.1-0.20260102030405-0123456789ab", "h1:c", "", "v1.2.1-0.20260102030405-0123456789ab (commit 0123456789ab)"},
		{"a downloaded tag", "v1.2.0", "h1:a", "", "v1.2.0 (commit 0123456789ab)"},
		{"a tag that has moved since", "v1.2.0", "h1:old", "", "v1.2.0 (commit unknown)"},
		{"a proxy that names no origin", "v1.3.0", "h1:b", "", "v1.3.0 (commit unknown)"},
		{"a tag that ends like a commit", "v1.4.0-202601020304", "h1:d", "", "v1.4.0-202601020304 (commit unknown)"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Path: path, Version: build.version, Sum: build.sum}}
		if build.modified != "" {
			info.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: build.modified}}
		}
		if got := describeBuild(info, func() []string { return []string{filepath.Join(cache, "none"), cache} }); got != build.want {
			t.Errorf("%s: got %q, want %q", build.kind, got, build.want)
		}
	}
}
