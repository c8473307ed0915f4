package dialect

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/usage"
)

// opencodeHome has the columns of OpenCode's database that memo reads.
type opencodeHome struct {
	*testing.T
	dir, path string
	db        *sql.DB
}

func newOpencodeHome(t *testing.T) opencodeHome {
	dir := t.TempDir()
	path := filepath.Join(dir, ".local", "share", "opencode", "opencode.db")
	db, err := sqlite.OpenCache(t.Context(), path, []string{`
		CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, time_updated INTEGER DEFAULT 1);
		CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
		CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT);
		INSERT INTO session (id, parent_id) VALUES ('main', NULL), ('fork', NULL), ('child', 'main'), ('grandchild', 'child')`})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return opencodeHome{t, dir, path, db}
}

// put writes a message, or writes it again.
func (h opencodeHome) put(session string, created, updated int, data string, parts ...string) {
	id := fmt.Sprint(session, created)
	_, err := h.db.Exec(`REPLACE INTO message VALUES (?, ?, ?, ?, ?)`, id, session, created, updated, data)
	for i := 0; err == nil && i < len(parts); i++ {
		_, err = h.db.Exec(`REPLACE INTO part VALUES (?, ?, ?)`, fmt.Sprint(id, "-", i), id, parts[i])
	}
	if err != nil {
		h.Fatal(err)
	}
}

func TestOpenCodesTurnsWaitForAResponseToEnd(t *testing.T) {
	h := newOpencodeHome(t)
	const done, running = `{"role":"assistant","path":{"cwd":"/repo"},"time":{"completed":9}}`, `{"role":"assistant","time":{}}`
	const command = `{"type":"tool","tool":"bash","callID":"c","state":{"input":{"command":"make"},`
	transcript := filepath.Join(h.path, "main")
	h.put("main", 1, 1, `{"role":"user","summary":{}}`, `{"type":"text","text":"\"say \\\"hi\\\"\""}`, `{"type":"text","text":"a lens","synthetic":true}`)
	h.put("child", 2, 2, `{"role":"user"}`, `{"type":"text","text":"a task"}`)
	h.put("main", 3, 3, running, `{"type":"text","text":"on it"}`, command+`"status":"running"}}`)
	h.put("main", 4, 4, `{"role":"user"}`, `{"type":"text","text":"\"a\" or \"b\""}`)
	got, next := retell(t, opencode(), transcript, 0)
	wantSame(t, []string{`user say "hi"`}, got)

	h.put("main", 3, 5, done, `{"type":"text","text":"on it"}`,
		command+`"status":"completed","output":"no rule\n\n<memo_context>\nError: a fix\n</memo_context>","metadata":{"exit":2}}}`)
	h.put("main", 6, 6, running, command+`"status":"running"}}`) // it was killed
	h.put("main", 7, 7, `{"role":"assistant","summary":true,"time":{"completed":9}}`, `{"type":"text","text":"a compaction"}`)
	got, next = retell(t, opencode(), transcript, next)
	wantSame(t, []string{"agent on it", "call make [] /repo", `exit 2 ["no rule"]`, `user "a" or "b"`, "call make []", "failed true"}, got)
	got, _ = retell(t, opencode(), transcript, next)
	wantSame(t, []string(nil), got)
}

func TestOpenCodesResponsesCountOnceAcrossForks(t *testing.T) {
	h := newOpencodeHome(t)
	response := func(created, output int) string {
		return fmt.Sprintf(`{"modelID":"m","time":{"created":%d},"tokens":{"input":%d,"output":%d,"reasoning":%[2]d,"cache":{"read":%[2]d,"write":0}}}`,
			created, min(output, 1), output)
	}
	h.put("main", 1, 1, response(1, 10))
	h.put("main", 2, 2, response(2, 0))
	wantSame(t, []usage.Model{{Model: "m", AllTime: 11, Input: 1, CacheRead: 1}}, tokensIn(t, h.dir))
	h.put("main", 2, 3, response(2, 100))
	h.put("grandchild", 4, 4, response(4, 1000))
	h.put("fork", 5, 5, response(1, 10))
	wantSame(t, []usage.Model{{Model: "m", AllTime: 1113, Input: 3, CacheRead: 3}}, tokensIn(t, h.dir))
}

func TestOpenCodesChildSessionIsASubagent(t *testing.T) {
	h := newOpencodeHome(t)
	main := filepath.Join(h.path, "main")
	for id, want := range map[string][3]string{"main": {"main", "", main}, "grandchild": {"main", "grandchild", main}, "unknown": {"unknown"}} {
		e, _ := opencode().Decode(Hook{Kind: Prompt}, fmt.Appendf(nil, `{"sessionID":%q}`, id), homeOnly(h.dir))
		wantSame(t, want, [3]string{e.Session, e.Subagent, e.Transcript})
	}
	const child = `{"sessionID":"child","parts":[{"type":"text","text":"look"}]}`
	start, _ := opencode().Decode(Hook{Kind: Start}, []byte(child), homeOnly(h.dir))
	wantSame(t, []any{SubagentStart, "look"}, []any{start.Kind, start.SubagentTask})
	stop, _ := opencode().Decode(Hook{Kind: Stop}, []byte(child), homeOnly(h.dir))
	wantSame(t, []any{SubagentStop, filepath.Join(h.path, "child")}, []any{stop.Kind, stop.SubagentTranscript})
}

func TestOpenCodesResults(t *testing.T) {
	for metadata, want := range map[string]ToolResult{
		`{"exit":0}`:                     {ExitCode: new(0), Output: "out", Shown: opencodeOutputLimit},
		`{"exit":0,"outputPath":"/all"}`: {ExitCode: new(0), Output: "out", Shown: 3, OutputFile: "/all"},
		`{"exit":null}`:                  {Failed: true},
		`{}`:                             {},
	} {
		wantSame(t, want, decode(t, opencode(), "tool.execute.after", `{"tool":"bash","output":"out","metadata":`+metadata+`}`).Result)
	}
}
