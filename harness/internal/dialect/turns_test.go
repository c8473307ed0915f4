package dialect

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const claudeRows = `{"type":"user","origin":{"kind":"human"},"message":{"content":"fix it"}}
{"type":"user","isMeta":true,"message":{"content":"a skill's text"}}
{"type":"user","isCompactSummary":true,"message":{"content":"a summary"}}
{"type":"user","isSidechain":true,"message":{"content":"a subagent's task"}}
{"type":"user","origin":{"kind":"task-notification"},"message":{"content":"done"}}
{"type":"attachment","attachment":{"type":"hook_additional_context","content":["a lens"]}}
not JSON
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"on it"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"b","name":"Bash","input":{"command":"grep x"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2"}]},"toolUseResult":"Error"}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":""}]},"toolUseResult":{"returnCodeInterpretation":"No matches"}}
`

const codexRows = `{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"type":"input_text","text":"a lens"}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context>\nx\n</environment_context>"},{"type":"input_text","text":"fix it"}]}}
{"type":"response_item","payload":{"type":"reasoning","content":[{"type":"text","text":"hm"}]}}
{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"on it"}]}}
{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"exec_command","arguments":"{\"cmd\":\"make\"}"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"b","name":"exec_command","arguments":"{\"cmd\":\"grep x\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Chunk ID: 1\nProcess exited with code 2\nOutput:\n"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Chunk ID: 2\nProcess running\nOutput:\nProcess exited with code 0"}}
`

func TestTheConversationIsTheSameWhereverAFlushCutsIt(t *testing.T) {
	const want = "fix it|on it|make|grep x|a true false|b false true|"
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	for text, d := range map[string]*Dialect{claudeRows: Claude(), codexRows: codex(), "\ufeff" + strings.ReplaceAll(claudeRows, "\n", "\r\n"): Claude()} {
		for cut := 0; cut <= len(text); cut += 7 {
			var got string
			var offset int64
			for _, written := range []string{text[:cut], text, text} {
				err := os.WriteFile(path, []byte(written), 0o600)
				open := 0
				if err == nil {
					offset, err = d.Turns(path, offset, math.MaxInt64, func(turn Turn) {
						if open += map[Role]int{Call: 1, Result: -1}[turn.Role]; turn.Role == Result {
							turn.Text = fmt.Sprint(turn.Call.ID, " ", turn.Result.Failed, turn.Result.ExitCode == nil)
						}
						got += turn.Text + turn.Call.Command + "|"
					})
				}
				if err != nil || open != 0 {
					t.Fatalf("cut at %d: %d calls have no result: %v", cut, open, err)
				}
			}
			if got != want {
				t.Fatalf("cut at %d: %s", cut, got)
			}
		}
	}
}
