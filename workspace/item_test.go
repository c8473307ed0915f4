package workspace_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/workspace"
)

func TestValidateNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(*workspace.Item){
		"":                   func(it *workspace.Item) { it.Text = strings.Repeat("가", workspace.MaxText) },
		"the limit is 3000":  func(it *workspace.Item) { it.Text = strings.Repeat("a", workspace.MaxText+1) },
		"the text is empty":  func(it *workspace.Item) { it.Text = " \x1b\n" },
		"32 lower-case hex":  func(it *workspace.Item) { it.ID = "abcd" },
		"use one of: fact":   func(it *workspace.Item) { it.Type = "rumour" },
		"a tag is one line":  func(it *workspace.Item) { it.Tags = []string{"a\nb"} },
		"one pin for each":   func(it *workspace.Item) { it.Evidence, it.Gate = []string{"a.ts"}, workspace.GateAccepted },
		"lines count from 1": func(it *workspace.Item) { it.Evidence = []string{"a.ts:9-2"} },
		"the note itself":    func(it *workspace.Item) { it.Edges = []workspace.Edge{{Kind: workspace.Supersedes, To: it.ID}} },
	} {
		it := workspace.Item{ID: workspace.NewID(), Text: "fine"}
		spoil(&it)
		it.Clean()
		if err := it.Validate(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCleanRedactsAndFillsDefaults(t *testing.T) {
	const secret = "https://ann:hunter2pass@example.com"
	it := workspace.Item{
		Type: workspace.Preference, Text: "use " + secret, Tags: []string{"a", "", "a"},
		Proof: workspace.Proof{Evidence: []string{"ran:curl " + secret}}, Dispute: &workspace.Dispute{Reason: secret},
	}
	it.Clean()
	if all := it.Text + it.Evidence[0] + it.Dispute.Reason; strings.Contains(all, "hunter2pass") {
		t.Errorf("a secret is left in %q", all)
	}
	if it.Visibility != workspace.Private || it.Gate != workspace.GatePending || !slices.Equal(it.Tags, []string{"a"}) {
		t.Errorf("cleaned to %+v", it)
	}
}

func TestTextKeyIgnoresOnlyTrivialDifferences(t *testing.T) {
	key := workspace.TextKey("retries are capped at MAX")
	for text, same := range map[string]bool{
		"Retries are  capped\nat MAX.": true,
		"retries are capped at max":    false,
		"retries are capped at MAX?":   false,
	} {
		if (workspace.TextKey(text) == key) != same {
			t.Errorf("%q: same is not %v", text, same)
		}
	}
}

func TestFilterMatchesEveryFieldThatIsSet(t *testing.T) {
	now := time.Now()
	it := &workspace.Item{
		Type: workspace.Gotcha, Tags: []string{"Money"}, Author: "Ann", Time: now,
		Proof: workspace.Proof{Evidence: []string{"calls:web/a.ts#f->src/cart/b.ts#g"}},
	}
	for _, c := range []struct {
		filter workspace.Filter
		want   bool
	}{
		{workspace.Filter{}, true},
		{workspace.Filter{Tags: []string{"x", "money"}, Author: "ann", Paths: []string{"src/cart/"}, Since: now}, true},
		{workspace.Filter{Paths: []string{"src/car"}}, false},
		{workspace.Filter{Tags: []string{"money"}, Types: []workspace.Type{workspace.Fact}}, false},
		{workspace.Filter{Until: now}, false},
	} {
		if got := c.filter.Match(it); got != c.want {
			t.Errorf("%+v: got %v", c.filter, got)
		}
	}
}

func TestCleanTextDropsWholeColourCodes(t *testing.T) {
	if got := workspace.CleanText("\x1b[32mThe cache\x1b[0m is \x1bcold"); got != "The cache is cold" {
		t.Errorf("got %q", got)
	}
}
