package dialect

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/memo/memo/usage"
)

func FuzzLine(f *testing.F) {
	for _, name := range []string{"codex-rollout.jsonl", "first-release/sessions/rollout-2026-12-25T11-10-00-fork.jsonl", "claude/00000000-0000-4000-8000-000000000001.jsonl"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want map[string]json.RawMessage
		row := parseObject(string(line))
		if row == nil && json.Unmarshal(line, &want) == nil && want != nil {
			t.Errorf("%q is not read as an object", line)
		}
		for _, d := range []*Dialect{Claude(), codex(), gemini()} {
			d.transcripts.turns(row)
			var entries []usage.Entry
			state, cursor, buffer := d.transcripts.newCounter(), new(usage.Cursor), bytes.Clone(line)
			state.count(buffer, cursor, func(e usage.Entry) {
				entries = append(entries, e)
				if min(e.Input, e.Output, e.CacheRead, e.CacheWrite, e.Sum()) < 0 {
					t.Errorf("%q counts %+v", line, e)
				}
			})
			kept, _ := json.Marshal([]any{entries, state, cursor})
			clear(buffer)
			if later, _ := json.Marshal([]any{entries, state, cursor}); !bytes.Equal(kept, later) {
				t.Errorf("%s points into the line", kept)
			}
		}
	})
}
