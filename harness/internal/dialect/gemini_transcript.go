package dialect

import (
	"bufio"
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

const (
	// chatPrefix starts the name of a transcript, which has only a part of the session's id.
	chatPrefix = "session-"
	// geminiBlocked starts the warning that has a stop hook's request.
	geminiBlocked = "Agent execution blocked: "
)

// geminiTurns reads a row that is a whole message. A response is written again each time
// that its calls change, so its words count when it has none, and they when all have ended.
func geminiTurns(row object) (turns []Turn) {
	content, calls := row.get("content"), row.get("toolCalls").Array()
	switch kind := row.get("type").Str; {
	case kind == "user":
		if typed := row.get("displayContent"); typed.Exists() {
			content = typed
		}
		turns = geminiPrompt(content)
	case kind == "warning": // only an interactive session writes these
		if reason, blocked := strings.CutPrefix(joinText(content), geminiBlocked); blocked {
			turns = []Turn{{Role: injected, Text: reason}}
		}
	case kind != "gemini":
	case len(calls) == 0 && content.Str != "":
		turns = speech("assistant", content.Str)
	case !slices.ContainsFunc(calls, geminiIsRunning):
		for _, c := range calls {
			call, told := geminiCall(c.Get("name").Str, c.Get("args")), c.Get("result.0.functionResponse.response")
			call.ID = cmp.Or(call.ID, c.Get("id").Str)
			result := geminiResult(call, cmp.Or(told.Get("output").Str, told.Get("error").Str), c.Get("resultDisplay"), c.Get("status").Str != "success")
			turns = append(turns, finished(call, result, c.Get("args.dir_path").Str)...)
		}
	}
	for i := range turns {
		turns[i].Time = row.get("timestamp").Time()
	}
	return turns
}

// geminiPrompt reads only the first part. The others are files, hooks' text and results.
func geminiPrompt(content gjson.Result) []Turn {
	if content.IsArray() {
		content = content.Get("0.text")
	}
	return speech("user", geminiWords(content.Str))
}

func geminiIsRunning(call gjson.Result) bool {
	return !slices.Contains([]string{"success", "error", "cancelled"}, call.Get("status").Str)
}

// geminiCounter needs no state: each copy of a response has its id and its counts.
type geminiCounter struct{}

func (*geminiCounter) count(line []byte, _ *usage.Cursor, emit func(usage.Entry)) {
	if !bytes.Contains(line, []byte(`"tokens"`)) {
		return
	}
	row := parseObject(borrow(line))
	counts := parseObject(row.get("tokens").Raw)
	used := usage.Tokens{CacheRead: count(counts.get("cached")), Output: count(counts.get("output")) + count(counts.get("thoughts"))}
	used.Input = max(0, count(counts.get("input"))-used.CacheRead) + count(counts.get("tool")) // its input includes the cache
	if row.get("type").Str == "gemini" && used.Sum() > 0 {
		emit(usage.Entry{ID: hash(row.get("id").Raw), Mark: geminiName, Model: text(row.get("model")), At: millis(row.get("timestamp")), Tokens: used})
	}
}

// geminiSessionID reads the id in a transcript's first row.
func geminiSessionID(transcript string) string {
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	rows.Scan()
	return gjson.Get(rows.Text(), "sessionId").Str
}

func geminiSubagents(transcript string) []string {
	id := geminiSessionID(transcript)
	if id == "" || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return nil
	}
	return findTranscripts(filepath.Join(filepath.Dir(transcript), id), "")
}

func geminiSessions(getenv func(string) string) (sessions []usage.Session) {
	dir := cmp.Or(getenv("GEMINI_CLI_HOME"), home.User(getenv))
	if dir == "" {
		return nil
	}
	dir = filepath.Join(dir, ".gemini", "tmp")
	projects, _ := os.ReadDir(dir) // without it there is nothing to count
	seen := map[string]bool{}      // resuming a session makes a later, empty transcript with its id
	for _, project := range projects {
		for _, path := range findTranscripts(filepath.Join(dir, project.Name(), "chats"), chatPrefix) {
			if id := geminiSessionID(path); id != "" && !seen[id] {
				seen[id] = true
				sessions = append(sessions, usage.Session{ID: id, Transcript: path, Harness: geminiName})
			}
		}
	}
	return sessions
}
