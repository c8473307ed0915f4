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
		if h.activate != "" && (!slices.Contains(s.record.Harnesses, h.name) || s.changesFilesOf(h)) {
			s.plan.Steps = append(s.plan.Steps, h.activate)
		}
		if h.steps != nil {
			s.plan.Steps = append(s.plan.Steps, h.steps(s)...)
		}
	}
	if paths := s.toCommit(chosen); len(paths) > 0 {
		s.stepf("Commit what your teammates' agents need too: %s", strings.Join(paths, ", "))
	}
}

func (s *site) changes(f file) bool {
	return slices.ContainsFunc(s.plan.Changes, func(c Change) bool { return c.Path == s.display(f.path) })
}

func (s *site) changesFilesOf(h harness) bool {
	return slices.ContainsFunc(s.files([]harness{h}), s.changes)
}

func (s *site) toCommit(chosen []harness) (paths []string) {
	for _, f := range s.files(chosen) {
		if !f.local && s.changes(f) && !slices.Contains(paths, f.path) && !s.ignored(f.path) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
