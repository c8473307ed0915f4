package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

const handshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"bench"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

func countFixed() {
	corpus, release := setup.Corpus("rxjs"), setup.Before()
	setup.NodeModules()
	setup.Ready()
	parts := []string{"Tool definitions", "Server instructions", "Instruction block", "Start hook, with an empty lens"}
	counts := count(append(fixedTexts(release, corpus), fixedTexts(setup.Memo, corpus)...))
	mean := func(c [3]int) int { return (c[0] + c[1] + c[2]) / 3 }
	cut := func(before, now int) string { return fmt.Sprintf("%.0f%%", 100-100*float64(now)/float64(before)) }
	report.Table("Tokens", "First release", "Now", "Cut", "Met")
	var allBefore, allNow int
	for i, part := range parts {
		before, now := mean(counts[i]), mean(counts[len(parts)+i])
		allBefore, allNow = allBefore+before, allNow+now
		report.Row(part, before, now, cut(before, now), "")
	}
	report.Row("All", allBefore, allNow, cut(allBefore, allNow), report.Met(3*allNow <= 2*allBefore))
}

// fixedTexts returns the parts as a binary gives them to Claude Code.
func fixedTexts(binary, corpus string) []string {
	box := sandbox.New(corpus).Use(binary)
	defer box.Remove()
	box.Memo("init", "--harness", "claude")
	box.Memo("sync")

	type answer struct {
		Result struct {
			Instructions string
			Tools        []struct {
				Name        string          `json:"name"`
				Description string          `json:"description"`
				InputSchema json.RawMessage `json:"inputSchema"`
			}
		}
	}
	answers := must.Lines[answer](box.Run(handshake, "memo", "mcp"))
	must.Hold(len(answers) == 2 && len(answers[1].Result.Tools) > 0, "%s listed no tools", binary)
	var definitions strings.Builder
	encoder := json.NewEncoder(&definitions)
	encoder.SetEscapeHTML(false)
	must.Do(encoder.Encode(answers[1].Result.Tools))

	type reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	start := must.Lines[reply](box.Run(`{"session_id": "quiet", "source": "startup"}`, "memo", "hook", "SessionStart"))
	return []string{definitions.String(), answers[0].Result.Instructions, box.Read("CLAUDE.md"), start[0].HookSpecificOutput.AdditionalContext}
}
