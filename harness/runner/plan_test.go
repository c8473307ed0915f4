package runner_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/harness/runner"
)

func TestAMistakeInAPlanIsNamedWithItsLine(t *testing.T) {
	const a = "tasks:\n  - {id: a, agent: coder, task: x}\n"
	for plan, want := range map[string]string{
		"":                                "the plan has no tasks",
		"```yaml\n" + a + "```":           "remove the ``` lines",
		"tasks:\n- id:\u00a0a\n  task: x": "no-break space",
		"- id: a":                         "line 1: a plan is a mapping",
		"task: []":                        `line 1: a plan has no field "task"; did you mean "tasks"?`,
		"tasks:\n  id: a":                 "line 1: tasks takes a list",
		"tasks:\n\t- id: a":               "indent with spaces",
		a + "---\n" + a:                   "line 3: a second document",
		a + "version: 2":                  "upgrade memo",
		a + "  - id: b\n    id: c":        `line 4: mapping key "id" already defined at line 3`,
		a + "  - task: Do: this\n":        "line 3: mapping values are not allowed",
		a + "  - task: Fix bug #12\n":     `line 3: YAML reads "#12" as a comment`,
		a + "  - task: [x, y]\n":          "line 3: task takes text",

		a + "  - {id: a, agent: coder, task: y}":                                                                `line 3: the id "a" is repeated; line 2 has it already`,
		a + "  - {agent: coder, task: y}":                                                                       "line 3: each task needs its own id",
		a + "  - {id: b, agent: coder}":                                                                         `line 3: the task "b" does not say what to do`,
		a + "  - {id: b, agent: coder, task: y, need: [a]}":                                                     `line 3: a task has no field "need"; did you mean "needs"?`,
		a + "  - id: b\n    task: y\n    agent: Revixwer":                                                       `line 5: there is no agent "Revixwer"; did you mean "reviewer"?`,
		a + "  - {id: b, agent: coder, task: y, needs: [a,\nz]}":                                                `line 4: "b" needs "z", and no task has that id`,
		a + "  - {id: b, agent: coder, task: y, needs: b}":                                                      "line 3: there is a cycle: b needs b",
		a + "  - {id: b, agent: coder, task: y, needs: [c]}\n  - {id: c, agent: coder, task: y, needs: [a, b]}": "line 4: there is a cycle: c needs b, which needs c",

		a + "agents:\n  - {name: x}":                     `line 4: the agent "x" has no system prompt`,
		a + "agents:\n  - {name: coder, max_tokens: 4k}": "line 4: max_tokens takes a whole number",
	} {
		_, err := runner.ParsePlan([]byte(plan))
		if _, ok := errors.AsType[*runner.PlanError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", plan, err, want)
		}
	}
}

func TestAPlanMayBeWrittenInAnyOfYAMLsWays(t *testing.T) {
	for _, text := range []string{
		"\ufeff---\r\ntasks:\r\n- id: 1\r\n  agent: coder\r\n  task: no # why\r\n  needs:\r\n- {id: 1.10, agent: coder, task: no, needs: 1}\r\n---\r\n",
		"version: '1'\ntasks:\n- &first {id: '1', agent: coder, task: &text no}\n- {<<: *first, id: 1.10, task: *text, needs: [1]}",
		`{"tasks": [{"id": 1, "agent": "coder", "task": "no"}, {"id": "1.10", "agent": "coder", "task": "no", "needs": ["1"]}]}`,
	} {
		plan, err := runner.ParsePlan([]byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if b := plan.Tasks[1]; b.ID != "1.10" || b.Agent != "coder" || b.Task != "no" || !slices.Equal(b.Needs, []string{"1"}) {
			t.Errorf("%q: got %+v", text, b)
		}
	}
}

func TestACycleIsFoundExactlyWhenThereIsOne(t *testing.T) {
	const size = 6
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var reaches [size][size]bool
		text := "tasks:\n"
		for i := range size {
			text += fmt.Sprintf("- id: t%d\n  agent: coder\n  task: x\n  needs:\n", i)
			for range random.IntN(3) * random.IntN(2) {
				j := random.IntN(size)
				reaches[i][j], text = true, text+fmt.Sprintf("  - t%d\n", j)
			}
		}
		cyclic := false
		for n := range size * size * size {
			k, i, j := n/size/size, n/size%size, n%size
			reaches[i][j] = reaches[i][j] || reaches[i][k] && reaches[k][j]
			cyclic = cyclic || reaches[i][i]
		}
		if _, err := runner.ParsePlan([]byte(text)); cyclic != (err != nil) {
			t.Fatalf("%s\ngot %v", text, err)
		}
	}
}
