// Package errlog logs the errors that have no terminal to go to: those of hooks, the
// status line and the background worker.
package errlog

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const (
	maxFile = 256 << 10 // and one older file of that size
	maxLine = 2000
)

// Add appends one redacted line, unless err is nil. Its own failure has nowhere
// to go.
func Add(dir, who string, err error) {
	if err == nil {
		return
	}
	path := home.Folder(dir).HookLog()
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		_ = os.Rename(path, path+".1")
	}
	line := textfmt.OneLine(workspace.CleanText(who + ": " + err.Error()))
	_, _ = home.Append(path, fmt.Sprintln(time.Now().UTC().Format(time.RFC3339), textfmt.HeadBytes(line, maxLine)))
}

// Last returns the newest line, or "" if it is older than age.
func Last(dir string, age time.Duration) string {
	path := home.Folder(dir).HookLog()
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > age {
		return ""
	}
	data, _ := os.ReadFile(path)
	text := strings.TrimSpace(string(data))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
