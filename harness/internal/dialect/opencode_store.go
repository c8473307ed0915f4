package dialect

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/usage"
)

// opencodeStore reads the SQLite database in which OpenCode keeps all its sessions. The
// path of a session's transcript is DATABASE/ID, and offsets are times in milliseconds.
type opencodeStore struct{}

// opencodeDatabases lists one for each release channel that has run.
func opencodeDatabases(getenv func(string) string) (paths []string) {
	named, dir := getenv("OPENCODE_DB"), getenv("XDG_DATA_HOME")
	if filepath.IsAbs(named) {
		return []string{named}
	}
	if dir == "" && home.User(getenv) == "" {
		return nil
	}
	dir = filepath.Join(cmp.Or(dir, filepath.Join(home.User(getenv), ".local", "share")), opencodeName)
	files, _ := os.ReadDir(dir) // without it there is nothing to read
	for _, file := range files {
		if name := file.Name(); name == named || strings.HasPrefix(name, opencodeName) && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// opencodePools has a *sql.DB for each path, since a report asks about every session and
// opening costs more than asking.
var opencodePools sync.Map

func openOpencode(database string) (*sql.DB, error) {
	if info, err := os.Stat(database); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("OpenCode's database %s is not a regular file", database)
	}
	if db, ok := opencodePools.Load(database); ok {
		return db.(*sql.DB), nil
	}
	db, err := sqlite.OpenForeign(database)
	if err == nil {
		db.SetConnMaxIdleTime(time.Second) // so that a server does not hold the file open
		opencodePools.Store(database, db)
	}
	return db, err
}

// queryOpencode scans each row into the variables, and then calls visit.
func queryOpencode(database, query string, args, into []any, visit func()) error {
	db, err := openOpencode(database)
	if err != nil {
		return err
	}
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err != nil {
		return fmt.Errorf("read OpenCode's database %s: %w", database, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// opencodeRoot returns the session that the user started, of which id may be a subagent.
// Its transcript is "" if no database has it.
func opencodeRoot(id string, getenv func(string) string) (session, transcript string) {
	const query = `WITH RECURSIVE line(id, parent) AS (
		SELECT id, parent_id FROM session WHERE id = ?
		UNION SELECT session.id, parent_id FROM session JOIN line ON session.id = parent)
		SELECT id FROM line WHERE parent IS NULL`
	session = id
	for _, database := range opencodeDatabases(getenv) {
		// What is wrong with a database is reported when its transcripts are read.
		_ = queryOpencode(database, query, []any{id}, []any{&session}, func() { transcript = filepath.Join(database, session) })
	}
	return session, transcript
}

func (opencodeStore) find(getenv func(string) string) (sessions []usage.Session) {
	for _, database := range opencodeDatabases(getenv) {
		var id string
		_ = queryOpencode(database, `SELECT id FROM session WHERE parent_id IS NULL`, nil, []any{&id}, func() {
			sessions = append(sessions, usage.Session{ID: id, Transcript: filepath.Join(database, id), Harness: opencodeName})
		})
	}
	return sessions
}

func (opencodeStore) Replays() bool { return false }

func (opencodeStore) Subagents(transcript string) (paths []string) {
	const query = `WITH RECURSIVE family(id) AS (
		SELECT id FROM session WHERE parent_id = ?
		UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
		SELECT id FROM family`
	database, id := filepath.Dir(transcript), ""
	_ = queryOpencode(database, query, []any{filepath.Base(transcript)}, []any{&id}, func() { // Read reports a failure
		paths = append(paths, filepath.Join(database, id))
	})
	return paths
}

// sessionInfo describes a database, as last modified when one session was.
type sessionInfo struct {
	fs.FileInfo
	updated int64
}

func (s sessionInfo) ModTime() time.Time { return time.UnixMilli(s.updated) }

func (opencodeStore) Stat(path string) (fs.FileInfo, error) {
	file, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	info, found := sessionInfo{FileInfo: file}, false
	err = queryOpencode(filepath.Dir(path), `SELECT time_updated FROM session WHERE id = ?`, []any{filepath.Base(path)}, []any{&info.updated}, func() { found = true })
	if !found {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return info, err
}

// Read ignores the budget, since it reads no more than the counts of new responses.
func (opencodeStore) Read(path string, c *usage.Cursor, _ int64, emit func(usage.Entry)) (read int64, err error) {
	const query = `SELECT time_updated, data FROM message
		WHERE session_id = ? AND time_updated >= ? AND data LIKE '%"tokens"%' ORDER BY time_created`
	var updated int64
	var data string
	err = queryOpencode(filepath.Dir(path), query, []any{filepath.Base(path), c.Offset}, []any{&updated, &data}, func() {
		c.Offset, read = max(c.Offset, updated), read+int64(len(data))
		if entry := opencodeEntry(parseObject(data)); entry.Sum() > 0 {
			emit(entry)
		}
	})
	return read, err
}

// opencodeEntry does not go by the message's id, since a fork gives its copies new ones.
func opencodeEntry(message object) usage.Entry {
	counts, created, model := message.get("tokens"), message.get("time").Get("created"), message.get("modelID")
	used := usage.Tokens{
		Input: count(counts.Get("input")), Output: count(counts.Get("output")) + count(counts.Get("reasoning")),
		CacheRead: count(counts.Get("cache.read")), CacheWrite: count(counts.Get("cache.write")),
	}
	return usage.Entry{
		ID: hash(created.Raw, model.Raw, fmt.Sprint(used.Prompt())), Mark: opencodeName,
		Model: text(model), At: count(created), Tokens: used, USD: number(message.get("cost")),
	}
}

// turns stops before a response that is still being written. One that a later response
// follows never will be finished.
func (opencodeStore) turns(path string, offset, end int64, visit func(Turn)) (next int64, err error) {
	const query = `WITH last AS (
		SELECT time_created AS created, data ->> '$.time.completed' AS completed FROM message
		WHERE session_id = ?1 AND data ->> '$.role' = 'assistant' ORDER BY time_created DESC LIMIT 1)
		SELECT message.time_created, message.data ->> '$.role', coalesce(message.data ->> '$.path.cwd', ''), part.data
		FROM message JOIN part ON message_id = message.id
		WHERE message.session_id = ?1 AND message.time_created >= ?2
		AND message.time_created < min(?3, coalesce((SELECT created FROM last WHERE completed IS NULL), ?3))
		AND json_type(message.data, '$.summary') IS NOT 'true'
		ORDER BY message.time_created, message.id, part.id`
	var created int64
	var role, cwd, part string
	next = offset
	err = queryOpencode(filepath.Dir(path), query, []any{filepath.Base(path), offset, end}, []any{&created, &role, &cwd, &part}, func() {
		for _, turn := range opencodeTurns(role, cwd, gjson.Parse(part)) {
			turn.Time = time.UnixMilli(created)
			visit(turn)
		}
		next = created + 1
	})
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil // it was cleaned up
	}
	return next, err
}

func opencodeTurns(role, cwd string, part gjson.Result) []Turn {
	switch kind, state := part.Get("type").Str, part.Get("state"); {
	case role == "user":
		return speech(role, opencodeWords(part))
	case kind == "text" && !part.Get("synthetic").Bool():
		return speech(role, part.Get("text").Str)
	case kind == "tool":
		output, _, _ := strings.Cut(state.Get("output").Str, opencodeNotes)
		result := opencodeResult(output, state.Get("metadata"))
		result.Failed = result.Failed || state.Get("status").Str != "completed"
		input := state.Get("input")
		return finished(opencodeCall(part.Get("callID").Str, part.Get("tool").Str, input), result, InFolder(cwd, input.Get("workdir").Str))
	}
	return nil
}
