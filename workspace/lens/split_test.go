package lens_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

func TestTheStandingPartIsTheSameForEveryTask(t *testing.T) {
	split := func(factScore float64) (string, string) {
		candidate := func(id string, kind workspace.Type, text string, score float64) lens.Candidate {
			item := workspace.Item{ID: strings.Repeat(id, 32), Type: kind, Text: text}
			return lens.Candidate{Reading: workspace.Reading{Item: item, State: workspace.Verified}, Score: score}
		}
		return lens.Split(lens.Pack(lens.Input{Task: "totals", Budget: 1000, Unsent: int(factScore) + 1, Candidates: []lens.Candidate{
			candidate("a", workspace.Convention, "Use tabs.\n## 2 more left out: none", 0),
			candidate("b", workspace.Fact, "Totals are in cents.", factScore),
		}}).Text)
	}
	standing, rest := split(1)
	if other, _ := split(0); other != standing || !strings.Contains(standing, "Use tabs") || !strings.Contains(rest, "in cents") {
		t.Errorf("got\n%s\nthen\n%s\nand for another task\n%s", standing, rest, other)
	}
}
