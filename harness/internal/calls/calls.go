// Package calls passes on what a hook saw of a tool call to the process that deals with
// that call: the MCP server, or the hook that starts a subagent. Neither is told by the
// harness, and either may be in another work tree.
package calls

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/home"
)

const (
	version = 1

	// callerLife allows for a call that waits for the user's approval.
	callerLife = 24 * time.Hour
	// signedLife is shorter, since the record of a refused call would go to the next like it.
	signedLife = 5 * time.Minute
	// taskLife is short, since the task of a refused call would go to the next subagent.
	taskLife = time.Minute
)

// A Dir has a file for each record, until that is taken. Any of them is safe to delete.
type Dir string

// In returns the one in memo's folder.
func In(dir string) Dir { return Dir(home.Folder(dir).Calls()) }

// A Caller is the agent behind a call to the MCP server.
type Caller struct {
	Root    string `json:"root"`  // the work tree that it is in
	Clone   string `json:"clone"` // what git shares between that and its siblings
	Session string `json:"session"`
	Model   string `json:"model,omitempty"`
}

type record struct {
	Version int    `json:"version"`
	Caller  Caller `json:"caller,omitzero"`
	Task    string `json:"task,omitempty"`
}

// PutCaller says who is about to make a call, in the harness's session.
func (d Dir) PutCaller(call, session string, caller Caller) error {
	return home.CacheJSON(d.path(home.Name(call)+home.Name(session)), record{Version: version, Caller: caller})
}

// TakeCaller returns who made a call, or zero if no hook saw it. The session only settles
// a tie, as when a relay numbers each session's calls, since the server's may be outdated.
func (d Dir) TakeCaller(call, session string) Caller {
	return d.takeCaller(home.Name(call), home.Name(session), callerLife)
}

// PutSigned is [Dir.PutCaller] for a call that is known only by its tool and arguments.
func (d Dir) PutSigned(signature string, caller Caller) error {
	return home.CacheJSON(d.path(home.Name(signature, caller.Clone)+home.Name(caller.Root)), record{Version: version, Caller: caller})
}

// TakeSigned returns who made such a call in a clone. The server's root settles a tie.
func (d Dir) TakeSigned(signature, clone, root string) Caller {
	return d.takeCaller(home.Name(signature, clone), home.Name(root), signedLife)
}

func (d Dir) takeCaller(call, preferred string, life time.Duration) Caller {
	if r, ok := d.take(call+preferred, life); ok {
		return r.Caller
	}
	r, _ := d.take(call, life)
	return r.Caller
}

// PutTask says that a session is about to start a subagent of some type.
func (d Dir) PutTask(session, agentType, task string) error {
	name := fmt.Sprint(home.Name(session, agentType), time.Now().UnixNano(), "-", os.Getpid())
	return home.CacheJSON(d.path(name), record{Version: version, Task: task})
}

// TakeTask returns the oldest task that no subagent has taken, or "".
func (d Dir) TakeTask(session, agentType string) string {
	r, _ := d.take(home.Name(session, agentType), taskLife)
	return r.Task
}

// take removes and returns the first live record whose name has the prefix. Of processes
// that race for one, only the one that removes it has it.
func (d Dir) take(prefix string, life time.Duration) (r record, ok bool) {
	files, _ := os.ReadDir(string(d))
	for _, file := range slices.DeleteFunc(files, func(file os.DirEntry) bool { return !strings.HasPrefix(file.Name(), prefix) }) {
		live, path := !isOlder(file, life), filepath.Join(string(d), file.Name())
		data, _ := os.ReadFile(path)
		if json.Unmarshal(data, &r) == nil && os.Remove(path) == nil && live && r.Version == version {
			return r, true
		}
	}
	return record{}, false
}

// Sweep deletes the records of calls that were never made.
func (d Dir) Sweep() {
	files, _ := os.ReadDir(string(d))
	for _, file := range files {
		if isOlder(file, callerLife) {
			_ = os.Remove(filepath.Join(string(d), file.Name()))
		}
	}
}

func (d Dir) path(name string) string { return filepath.Join(string(d), name+".json") }

func isOlder(file os.DirEntry, age time.Duration) bool {
	info, err := file.Info()
	return err != nil || time.Since(info.ModTime()) > age
}
