// Package errlog keeps the reasons of work that may not fail aloud: hooks, the
// status line and the background worker.
package errlog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/internal/spell"
	"github.com/memo/memo/workspace"
)

const (
	maxFile = 256 << 10 // and one older file of that size
	maxLine = 2000
)

// Path returns the log in memo's folder.
func Path(home string) string { return filepath.Join(home, "logs", "hooks.log") }

// Add appends one redacted line, unless err is nil. Its own failure has nowhere
// to go.
func Add(home, who string, err error) {
	if err == nil {
		return
	}
	path := Path(home)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		_ = os.Rename(path, path+".1")
	}
	file, openErr := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if openErr != nil {
		return
	}
	defer file.Close()
	line := spell.OneLine(workspace.CleanText(who + ": " + err.Error()))
	fmt.Fprintln(file, time.Now().UTC().Format(time.RFC3339), spell.HeadBytes(line, maxLine))
}

// Last returns the newest line, or "" if it is older than age.
func Last(home string, age time.Duration) string {
	if info, err := os.Stat(Path(home)); err != nil || time.Since(info.ModTime()) > age {
		return ""
	}
	data, _ := os.ReadFile(Path(home))
	text := strings.TrimSpace(string(data))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
