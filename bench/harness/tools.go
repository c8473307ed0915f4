package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/usage"
	"github.com/memo/memo/workspace"
)

const (
	noteText     = "A closed Subject throws on next, so check before emitting late"
	noteEvidence = "src/internal/Subject.ts#Subject.next"
)

func noteThenLens(d driver) []step {
	return []step{
		d.memo("memo_note", object{"text": noteText, "type": "gotcha", "evidence": []string{noteEvidence}}),
		d.memo("memo_context", object{"task": "emit on a Subject after it is closed"}),
	}
}

// expectNoteAndLens returns the note.
func (r *rig) expectNoteAndLens(harness string, requests []string) (note workspace.Reading) {
	var notes []workspace.Reading
	if r.Decode(&notes, "list", "--type", "gotcha"); len(notes) == 1 {
		note = notes[0]
	}
	r.expect(note.State == workspace.Verified, harness+" writes a note, which its evidence verifies")
	// The model's own call has the text once, and the lens has it again.
	r.expect(len(requests) == 3 && strings.Count(requests[2], noteText) > strings.Count(requests[1], noteText), harness+" is served it in a lens")
	return note
}

func (r *rig) expectCaller(note workspace.Reading) {
	r.expect(note.Model != "" && !strings.HasPrefix(note.Session, "mcp-"), "the note has the harness's session and model")
}

func (r *rig) ledger() (rows []usage.Model) {
	r.Decode(&struct{ Models *[]usage.Model }{&rows}, "usage", "--offline")
	return rows
}

func claudeCallsTools(r *rig) {
	requests, report := r.claude("go", noteThenLens(claudeDriver()))
	note := r.expectNoteAndLens("Claude Code", requests)
	var own struct {
		ModelUsage map[string]struct{ InputTokens, OutputTokens int64 }
	}
	must.Do(json.Unmarshal([]byte(report), &own))
	rows := r.ledger()
	r.expect(len(rows) > 0 && len(rows) == len(own.ModelUsage), "the ledger has the models that Claude Code reports")
	for name, totals := range own.ModelUsage {
		for _, row := range rows {
			if strings.TrimSuffix(name, "[1m]") == row.Model {
				r.expect(row.AllTime == totals.OutputTokens && row.Input == totals.InputTokens,
					fmt.Sprintf("%s: the ledger has %d in and %d out, and Claude Code %d and %d", name, row.Input, row.AllTime, totals.InputTokens, totals.OutputTokens))
			}
		}
	}
	r.expect(len(rows) > 0 && note.Model == rows[0].Model, "the note carries the model: "+note.Model)
}
