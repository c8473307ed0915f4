package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Plan is a graph of tasks.
type Plan struct {
	// Agents add to the built-in ones: researcher, coder, reviewer, summarizer and
	// planner. One with such a name changes only the fields that it sets.
	Agents []Agent
	Tasks  []Task
}

// Agent is a role, and the model that plays it.
type Agent struct {
	Name   string
	Model  string // Claude Sonnet if empty
	System string // the system prompt
	// MaxTokens limits each reply: 8,192 if zero, or 2,048 on the local profile.
	MaxTokens int

	lines lines
}

// Task is work for one agent.
type Task struct {
	ID    string
	Agent string   // a name
	Task  string   // what to do
	Needs []string // the ids of the tasks whose results it is given

	lines lines
}

// lines say where a file has each field of a task or an agent, and at "" the whole.
type lines map[string]int

func (l lines) of(field string) int { return cmp.Or(l[field], l[""]) }

func needField(i int) string { return fmt.Sprint("needs.", i) }

// PlanError is a mistake in a plan. Several are joined as by [errors.Join].
type PlanError struct {
	Line    int // from 1, or zero if it is not in a file
	Message string
}

func (e *PlanError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

type planErrors []*PlanError

func (m *planErrors) add(line int, format string, args ...any) {
	*m = append(*m, &PlanError{line, fmt.Sprintf(format, args...)})
}

func (m planErrors) err() error {
	slices.SortStableFunc(m, func(a, b *PlanError) int { return a.Line - b.Line })
	errs := make([]error, len(m))
	for i, mistake := range m {
		errs[i] = mistake
	}
	return errors.Join(errs...)
}

func (p *Plan) check() error {
	var m planErrors
	if p == nil || len(p.Tasks) == 0 {
		return &PlanError{Message: "the plan has no tasks; list them under tasks:, each with an id, an agent and a task"}
	}
	p.checkAgents(&m)
	ids, agents := map[string]int{}, slices.Sorted(maps.Keys(p.agents()))
	for _, t := range p.Tasks {
		m.checkName(t.ID, "task", "id", t.lines, ids)
	}
	for _, t := range p.Tasks {
		if t.Agent == "" {
			m.add(t.lines.of("agent"), "the task %q has no agent%s", t.ID, suggest("", agents))
		} else if !slices.Contains(agents, t.Agent) {
			m.add(t.lines.of("agent"), "there is no agent %q%s", t.Agent, suggest(t.Agent, agents))
		}
		if strings.TrimSpace(t.Task) == "" {
			m.add(t.lines.of("task"), "the task %q does not say what to do; give it a task:", t.ID)
		}
		for i, need := range t.Needs {
			if _, ok := ids[need]; !ok {
				m.add(t.lines.of(needField(i)), "%q needs %q, and no task has that id%s", t.ID, need, suggest(need, slices.Sorted(maps.Keys(ids))))
			}
		}
	}
	p.steps(&m)
	return m.err()
}

func (p *Plan) checkAgents(m *planErrors) {
	names := map[string]int{}
	for _, a := range p.Agents {
		m.checkName(a.Name, "agent", "name", a.lines, names)
		if _, builtIn := builtInAgents()[a.Name]; !builtIn && strings.TrimSpace(a.System) == "" {
			m.add(a.lines.of("system"), "the agent %q has no system prompt; give it a system:", a.Name)
		}
		if a.MaxTokens < 0 {
			m.add(a.lines.of("max_tokens"), "the agent %q has a max_tokens below zero", a.Name)
		}
	}
}

// checkName adds a name to those seen, with its line.
func (m *planErrors) checkName(name, owner, field string, at lines, seen map[string]int) {
	const longest = 64
	line := at.of(field)
	first, repeated := seen[name]
	switch {
	case strings.TrimSpace(name) == "":
		m.add(line, "each %s needs its own %s", owner, field)
		return
	case repeated && first > 0:
		m.add(line, "the %s %q is repeated; line %d has it already", field, name, first)
	case repeated:
		m.add(line, "the %s %q is repeated", field, name)
	case len([]rune(name)) > longest || strings.ContainsFunc(name, unicode.IsControl):
		m.add(line, "the %s %.70q must be one line of at most %d characters", field, name, longest)
	}
	seen[name] = cmp.Or(first, line)
}

// steps returns how deep in the graph each task is, and reports each cycle.
func (p *Plan) steps(m *planErrors) map[string]int {
	tasks, steps := map[string]Task{}, map[string]int{}
	for _, t := range slices.Backward(p.Tasks) {
		tasks[t.ID] = t
	}
	var visit func(path []string) int
	visit = func(path []string) int {
		t := tasks[path[len(path)-1]]
		if step, ok := steps[t.ID]; ok {
			return step
		}
		step := 1
		for i, need := range t.Needs {
			if start := slices.Index(path, need); start >= 0 {
				m.add(t.lines.of(needField(i)), "there is a cycle: %s needs %s", t.ID, strings.Join(path[start:], ", which needs "))
			} else if _, ok := tasks[need]; ok {
				step = max(step, 1+visit(append(path, need)))
			}
		}
		steps[t.ID] = step
		return step
	}
	for _, t := range p.Tasks {
		visit([]string{t.ID})
	}
	return steps
}

// suggest ends a message about a word that is not among the known.
func suggest(word string, known []string) string {
	for distance := range min(2, len(word)/2) + 1 {
		for _, name := range known {
			if levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)) == distance {
				return fmt.Sprintf("; did you mean %q?", name)
			}
		}
	}
	const listed = 12
	if len(known) == 0 || len(known) > listed {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}
