package wire

import (
	"slices"
	"strings"
)

// advise lists what the planned changes leave to the user.
func (s *site) advise(chosen []harness) {
	if s.lookPath(program) == "" {
		s.plan.Steps = append(s.plan.Steps, s.pathAdvice())
	}
	for _, h := range chosen {
		usedHere := s.record.Named || h.name == claudeName || s.detects(h) // and not only by teammates
		if h.activate != "" && usedHere && (!slices.Contains(s.record.Harnesses, h.name) || s.changesFilesOf(h)) {
			s.plan.Steps = append(s.plan.Steps, h.activate)
		}
		if h.steps != nil {
			s.plan.Steps = append(s.plan.Steps, h.steps(s)...)
		}
	}
	for _, path := range s.plainLinks(s.files(chosen)) {
		s.stepf("%s: %s. memo left it as it is, and wrote to its target. To make it a link, %s.", path, plainLinkCause, plainLinkFix)
	}
	if paths := s.toCommit(chosen); len(paths) > 0 {
		s.stepf("Commit what your teammates' agents need too: %s", strings.Join(paths, ", "))
	}
	if paths := s.ignoredHooks(chosen); len(paths) > 0 {
		s.stepf("git ignores %s, so your teammates get those hooks only if you use `git add --force`.", strings.Join(paths, ", "))
	}
}

// ignoredHooks lists the files that were to be committed for their hooks, and would not be.
func (s *site) ignoredHooks(chosen []harness) (paths []string) {
	for _, f := range used(s.files(chosen)) {
		if s.commitHooks && !f.local && strings.Contains(f.part.what(), hooks{}.what()) && s.ignored(f.path) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (s *site) changes(f file) bool {
	resolved := s.follow(f.path)
	return slices.ContainsFunc(s.plan.Changes, func(c Change) bool { return c.resolved == resolved })
}

func (s *site) changesFilesOf(h harness) bool {
	return slices.ContainsFunc(s.files([]harness{h}), s.changes)
}

func (s *site) toCommit(chosen []harness) (paths []string) {
	for _, f := range s.files(chosen) {
		rel, inside := within(s.Root, s.follow(f.path))
		if inside && !f.local && s.changes(f) && !slices.Contains(paths, rel) && !s.ignored(rel) {
			paths = append(paths, rel)
		}
	}
	return paths
}

func (s *site) plainLinks(files []file) (paths []string) {
	for _, f := range used(files) {
		if _, err := s.locate(f.path); err != nil {
			continue
		}
		if path := s.plainLink(f.path); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
