package runner

import (
	"os"
	"slices"
	"testing"

	"github.com/memo/memo/harness/internal/results"
)

func TestAPlanOfVersion1Opens(t *testing.T) {
	data, err := os.ReadFile("../../testdata/formats/v1/plan.yaml")
	if err != nil {
		t.Fatal(err)
	}
	plan, err := ParsePlan(data)
	if err != nil {
		t.Fatal(err)
	}
	agent, task := plan.Agents[0], plan.Tasks[1]
	if agent.Model != "claude-opus-5-5" || agent.MaxTokens != 4000 || agent.System == "" ||
		task.Agent != agent.Name || task.Task == "" || !slices.Equal(task.Needs, []string{plan.Tasks[0].ID}) {
		t.Errorf("got %+v", plan)
	}
}

func TestAResultOfVersion1Opens(t *testing.T) {
	got, ok := results.Read(savedResults("../../testdata/formats/v1/runs").path(&job{key: "result"}))
	if !ok || got.Model != "claude-sonnet-5-5" || got.Output != "Totals are rounded at checkout." || len(got.Findings) != 1 {
		t.Errorf("got %+v", got)
	}
}
