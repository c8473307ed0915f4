package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const planVersion = 1

// ParsePlan reads a plan from YAML, and checks it as [Run] would. Each mistake is a
// [*PlanError] with its line.
func ParsePlan(data []byte) (*Plan, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	var (
		m       planErrors
		plan    Plan
		version int
	)
	m.decode(root, "a plan", fields{
		"version": &version,
		"agents": each(func(node *yaml.Node) {
			var a Agent
			a.lines = m.decode(node, "an agent", fields{"name": &a.Name, "model": &a.Model, "system": &a.System, "max_tokens": &a.MaxTokens})
			plan.Agents = append(plan.Agents, a)
		}),
		"tasks": each(func(node *yaml.Node) {
			var t Task
			t.lines = m.decode(node, "a task", fields{"id": &t.ID, "agent": &t.Agent, "task": &t.Task, "needs": &t.Needs})
			plan.Tasks = append(plan.Tasks, t)
		}),
	})
	if version > planVersion {
		return nil, &PlanError{Message: fmt.Sprintf("the plan is of version %d, and this memo reads version %d; upgrade memo", version, planVersion)}
	}
	if err := m.err(); err != nil {
		return nil, err
	}
	if err := plan.check(); err != nil {
		return nil, err
	}
	return &plan, nil
}

// document returns the file's one document, which may be empty.
func document(data []byte) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	for decoder, found := yaml.NewDecoder(bytes.NewReader(data)), false; ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			e := syntaxError(strings.TrimPrefix(err.Error(), "yaml: "))
			e.Message += likelyCause(e.Message, data)
			return nil, e
		case isNull(next.Content[0]):
		case found:
			return nil, &PlanError{next.Line, "a second document starts here; a plan is one, so remove the ---"}
		default:
			root, found = next.Content[0], true
		}
	}
}

func syntaxError(message string) *PlanError {
	e := &PlanError{Message: message}
	if _, err := fmt.Sscanf(message, "line %d:", &e.Line); err == nil {
		_, e.Message, _ = strings.Cut(message, ": ")
	}
	return e
}

func likelyCause(message string, data []byte) string {
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")):
		return "; remove the ``` lines around the plan"
	case bytes.Contains(data, []byte(":\u00a0")):
		return "; a colon has a no-break space after it, so retype that space"
	case strings.Contains(message, "mapping values are not allowed"):
		return `; check the indentation, and put quotes around text that has ": " in it`
	case strings.Contains(message, "cannot start any token"):
		return "; indent with spaces, and put quotes around text that starts with ` or @"
	}
	return ""
}

type (
	// fields say where each of a mapping's values goes: *string, *int, *[]string or each.
	fields map[string]any
	each   func(element *yaml.Node)
)

// decode reads a mapping by hand, because the library's own messages speak of Go's
// types and it keeps no lines.
func (m *planErrors) decode(node *yaml.Node, what string, into fields) lines {
	at, names := lines{"": node.Line}, slices.Sorted(maps.Keys(into))
	var values map[string]yaml.Node
	if node = followed(node); node.Kind != yaml.MappingNode {
		m.add(node.Line, "%s is a mapping, with the fields %s", what, strings.Join(names, ", "))
		return at
	}
	if err := node.Decode(&values); err != nil {
		message := err.Error()
		if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
			message = wrong.Errors[0]
		}
		*m = append(*m, syntaxError(message))
	}
	for i := 0; i < len(node.Content); i += 2 {
		at[node.Content[i].Value] = node.Content[i].Line
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if target, ok := into[name]; !ok {
			m.add(at.of(name), "%s has no field %q%s", what, name, suggest(name, names))
		} else if !isNull(followed(&value)) {
			m.decodeField(followed(&value), name, target, at)
		}
	}
	return at
}

func (m *planErrors) decodeField(node *yaml.Node, name string, target any, at lines) {
	switch target := target.(type) {
	case *string:
		*target = m.text(node, name)
	case *int:
		var err error
		if *target, err = strconv.Atoi(strings.ReplaceAll(node.Value, "_", "")); err != nil {
			m.add(node.Line, "%s takes a whole number, in digits alone", name)
		}
	case *[]string:
		elements := node.Content
		if node.Kind != yaml.SequenceNode {
			elements = []*yaml.Node{node}
		}
		for i, element := range elements {
			*target, at[needField(i)] = append(*target, m.text(followed(element), name)), element.Line
		}
	case each:
		if node.Kind != yaml.SequenceNode {
			m.add(at.of(name), `%s takes a list, with "- " before each one`, name)
			return
		}
		for _, element := range node.Content {
			target(element)
		}
	}
}

func (m *planErrors) text(node *yaml.Node, name string) string {
	comment := node.LineComment
	switch {
	case node.Kind != yaml.ScalarNode:
		m.add(node.Line, "%s takes text; put quotes around it", name)
	case node.Style == 0 && (name == "task" || name == "system") && len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#"):
		// "Fix issue #12 today" would silently become "Fix issue".
		m.add(node.Line, "YAML reads %q as a comment; put quotes around the %s, or a space after the #", comment, name)
	}
	return node.Value
}

func followed(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
