package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func FuzzLine(f *testing.F) {
	for _, name := range []string{"codex-rollout.jsonl", "claude/00000000-0000-4000-8000-000000000001/subagents/agent-a0000000000000001.jsonl"} {
		data, err := os.ReadFile("../../testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var object map[string]json.RawMessage
		if whole := members(line, func(_, _ []byte) {}); !whole && json.Unmarshal(line, &object) == nil && object != nil {
			t.Errorf("%q is not read as an object", line)
		}
		for _, format := range []Format{Claude, Codex} {
			format(line, new(Cursor), func(e Entry) {
				if min(e.Input, e.Output, e.CacheRead, e.CacheWrite, e.Sum()) < 0 {
					t.Errorf("%q counts %+v", line, e)
				}
			})
		}
	})
}
