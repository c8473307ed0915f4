package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

func TestToolsTakeArgumentsInTheWrongJSONType(t *testing.T) {
	ann := joined(t)
	a := ann.agent()
	a.expect(false, "true or false", "memo_note", `{"text": "Uploads are mine", "private": "perhaps"}`)
	id := a.expect(true, "verified", "memo_note", `{"text": "Uploads are slow", "private": "true", "evidence": "[\"src/upload.ts\"]", "tags": null}`)[:8]
	a.expect(true, "visibility: private", "memo_get", `{"id": "`+id+`"}`)
	if found := a.expect(true, "slow", "memo_search", `{"query": "uploads", "limit": "3"}`); strings.Contains(found, "mine") {
		t.Errorf("a refused note was written:\n%s", found)
	}
	a.expect(true, "slow", "memo_context", `{"task": "uploads", "budget": 500.0, "fresh": "true"}`)
}

// modernCall is a request of a client that sends no initialize.
func modernCall(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
		`"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"modern","version":"1"}}}}`+"\n", id, method, params)
}

func TestTheServerWorksWithoutInitialize(t *testing.T) {
	ann := joined(t)
	out := ann.feed(modernCall(1, "server/discover", "")+modernCall(2, "tools/list", "")+
		modernCall(3, "tools/call", `"name":"memo_note","arguments":{"text":"Uploads are slow"},`), "mcp")
	ann.has(out, "2026-07-28", "shared memory", "memo_retrieve", "pending", `!"error"`)
	ann.has(ann.run("list", "--json"), `"modern"`)
}

func TestACancelledCallGetsNoAnswer(t *testing.T) {
	ann := joined(t)
	// Each answer is an error that quotes a long name, and waits for the pipe to be
	// read. So every worker is held up, and the note is cancelled in the queue.
	const busy = 20
	var requests strings.Builder
	for id := range busy {
		requests.WriteString(modernCall(id+1, "tools/call", `"name":"memo_get","arguments":{"`+strings.Repeat("x", 1<<17)+`":1},`))
	}
	requests.WriteString(modernCall(100, "tools/call", `"name":"memo_note","arguments":{"text":"Never mind"},`))
	for _, id := range []int{100, 101} { // one that names no open request means nothing
		fmt.Fprintf(&requests, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", id)
	}
	requests.WriteString(strings.Repeat(" ", 1<<18) + modernCall(101, "tools/list", "")) // more than a pipe holds
	cmd := ann.command("mcp")
	stdin, err := cmd.StdinPipe()
	ann.must(err)
	stdout, err := cmd.StdoutPipe()
	ann.must(err)
	ann.must(cmd.Start())
	_, err = io.WriteString(stdin, requests.String())
	ann.must(err)
	ann.must(stdin.Close())
	answered := map[int]bool{}
	for replies := json.NewDecoder(stdout); replies.More(); {
		var reply struct{ ID int }
		ann.must(replies.Decode(&reply))
		answered[reply.ID] = true
	}
	ann.must(cmd.Wait())
	if len(answered) != busy+1 || answered[100] || len(ann.items(workspace.Fact)) > 0 {
		t.Errorf("answered %v, and wrote %v", answered, ann.items(workspace.Fact))
	}
}
