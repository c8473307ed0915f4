package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

func TestABurstOfToolCallsLosesNone(t *testing.T) {
	ann := joined(t)
	const calls = 250 // more than twice the library's own queue
	var in strings.Builder
	in.WriteString(`{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}` + "\n")
	for i := range calls {
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"memo_note","arguments":{"text":"Finding %[1]d"}}}`+"\n", i)
	}
	answers := strings.Count(ann.feed(in.String(), "mcp"), `"result"`)
	if notes := len(ann.items(workspace.Fact)); notes != calls || answers != calls+1 {
		t.Errorf("%d calls made %d notes and got %d answers", calls, notes, answers-1)
	}
}
