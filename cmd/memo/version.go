package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// shortCommit is the length of a commit in one of Go's pseudo-versions.
const shortCommit = 12

// version reads like "v1.2.0 (commit 0123456789ab)", however memo was installed.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return describeBuild(info, moduleCaches)
}

func describeBuild(info *debug.BuildInfo, caches func() []string) string {
	name := strings.TrimSuffix(info.Main.Version, "+dirty")
	if !strings.HasPrefix(name, "v") {
		name = "dev"
	}
	commit, modified := commitInVersion(name), ""
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			modified = ", modified"
		}
	}
	if commit == "" && info.Main.Sum != "" {
		commit = commitInCache(info.Main, caches())
	}
	if len(commit) < shortCommit {
		return name + " (commit unknown)"
	}
	return name + " (commit " + commit[:shortCommit] + modified + ")"
}

// commitInVersion reads a pseudo-version, which ends in a time and a commit.
func commitInVersion(name string) string {
	const timeDigits = len("20060102150405")
	rest := strings.TrimRight(name, "0123456789abcdef")
	stamp, dashed := strings.CutSuffix(rest, "-")
	if dashed && len(name)-len(rest) == shortCommit && len(stamp)-len(strings.TrimRight(stamp, "0123456789")) == timeDigits {
		return name[len(rest):]
	}
	return ""
}

// commitInCache is for `go install` of a tag, which puts no commit in the binary
// but notes one beside the download. Only the download that was built counts.
func commitInCache(module debug.Module, caches []string) string {
	for _, cache := range caches {
		base := filepath.Join(cache, "cache", "download", module.Path, "@v", module.Version)
		if sum, _ := os.ReadFile(base + ".ziphash"); strings.TrimSpace(string(sum)) != module.Sum {
			continue
		}
		var download struct{ Origin struct{ Hash string } }
		if data, err := os.ReadFile(base + ".info"); err == nil && json.Unmarshal(data, &download) == nil {
			return download.Origin.Hash
		}
	}
	return ""
}

// moduleCaches lists where Go may keep its downloads, without starting it.
func moduleCaches() (caches []string) {
	if dir := os.Getenv("GOMODCACHE"); dir != "" {
		caches = append(caches, dir)
	}
	goPaths := filepath.SplitList(os.Getenv("GOPATH"))
	if self, err := os.Executable(); err == nil {
		goPaths = append(goPaths, filepath.Dir(filepath.Dir(self))) // above bin
	}
	if user, err := os.UserHomeDir(); err == nil {
		goPaths = append(goPaths, filepath.Join(user, "go"))
	}
	for _, dir := range goPaths {
		caches = append(caches, filepath.Join(dir, "pkg", "mod"))
	}
	return caches
}
