package wire

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/memo/memo/harness/internal/dialect"
)

// A harness is a program that runs agents. Each has a file of its own.
type harness struct {
	name, title string
	programs    []string // it is installed if one of these is on PATH,
	folder      string   // or this is in the home folder,
	folderVar   string   // or this variable names a folder
	config      string   // the file in that folder for which memo offers a snippet
	activate    string   // what the user must do before new wiring takes effect
	with        string   // a harness whose files it reads too
	files       func(*site) []file
	steps       func(*site) []string
}

func harnesses() []harness {
	return []harness{claude(), codex(), copilot(), cursor(), gemini(), opencode(), vscode(), hermes(), openclaw(), buzz()}
}

func (h harness) hasHooks() bool { return len(dialect.Lookup(h.name).Hooks) > 0 }

// Names lists the harnesses that can be wired.
func Names() []string {
	var names []string
	for _, h := range harnesses() {
		names = append(names, h.name)
	}
	return names
}

// CheckNames reports the first name that is not one of [Names].
func CheckNames(names []string) error {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return fmt.Errorf("unknown harness %q: choose from %s", name, strings.Join(Names(), ", "))
		}
	}
	return nil
}

func (s *site) choose(named []string) []harness {
	detect := len(named) == 0 && !s.record.Named
	chosen := map[string]bool{}
	for _, h := range harnesses() {
		found := detect && (h.name == claudeName || s.detects(h) || s.hasSettings(h) || s.commitHooks && h.hasHooks())
		if found || slices.Contains(named, h.name) || slices.Contains(s.record.Harnesses, h.name) {
			chosen[h.name], chosen[h.with] = true, true
		}
	}
	return slices.DeleteFunc(harnesses(), func(h harness) bool { return !chosen[h.name] })
}

// wired lists the harnesses that the record or their own settings show as wired.
func (s *site) wired() []harness {
	return slices.DeleteFunc(harnesses(), func(h harness) bool {
		return !slices.Contains(s.record.Harnesses, h.name) && !s.hasSettings(h)
	})
}

// hasSettings leaves instruction files out, because harnesses share them.
func (s *site) hasSettings(h harness) bool {
	return slices.ContainsFunc(h.files(s), func(f file) bool {
		_, shared := f.part.(instructions)
		return !shared && f.part.present(s.peek(f.path))
	})
}

func (s *site) detects(h harness) bool {
	if info, err := os.Stat(s.folder(h)); err == nil && info.IsDir() {
		return true
	}
	return slices.ContainsFunc(h.programs, func(name string) bool { return s.lookPath(name) != "" })
}

// folder returns where the harness keeps the user's own settings, or "".
func (c Clone) folder(h harness) string {
	if h.folderVar != "" && c.Getenv(h.folderVar) != "" {
		return c.Getenv(h.folderVar)
	}
	if c.Home == "" {
		return ""
	}
	return filepath.Join(c.Home, h.folder)
}

// lookPath searches the clone's PATH, which exec.LookPath cannot be given.
func (c Clone) lookPath(name string) string {
	suffixes := []string{""}
	if runtime.GOOS == "windows" {
		suffixes = []string{".exe", ".cmd"}
	}
	for _, dir := range filepath.SplitList(c.Getenv("PATH")) {
		for _, suffix := range suffixes {
			if path := filepath.Join(dir, name+suffix); filepath.IsAbs(dir) && isExecutable(path) {
				return path
			}
		}
	}
	return ""
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func (c Clone) config(h harness) string { return filepath.Join(c.folder(h), h.config) }
