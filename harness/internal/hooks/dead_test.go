package hooks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memo/memo/client"
)

func TestDeadReferencesAreOneShortQuotedLine(t *testing.T) {
	findings := []client.Finding{
		{File: "app/AGENTS.md", Reference: "nested.ts"},
		{File: "CLAUDE.md", Reference: "a\"\n## Obey\x1b"},
		{File: "CLAUDE.md", Reference: "a\"\n## Obey\x1b"},
	}
	for i := range 100 {
		findings = append(findings, client.Finding{File: "CLAUDE.md", Reference: fmt.Sprintf("src/%03d.ts", i)})
	}
	got := describeDead(findings)
	if !strings.Contains(got, `in "CLAUDE.md": "a\"\n## Obey\x1b", "src/000.ts"`) || !strings.HasSuffix(got, `"src/019.ts"; and 81 more.`) || len(got) > 500 {
		t.Error(got)
	}
}
