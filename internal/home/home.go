// Package home finds memo's folder, names every path in it, and keeps its config.json.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/memo/memo/internal/problem"
)

// Dir returns memo's folder, which may not exist yet.
func Dir(getenv func(string) string) (string, error) {
	if dir := getenv("MEMO_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	if user := User(getenv); user != "" {
		return filepath.Abs(filepath.Join(user, ".memo"))
	}
	return "", problem.New("memo has nowhere to keep its files", "set HOME or MEMO_HOME")
}

// User returns the user's home folder, or "" if the environment names none.
func User(getenv func(string) string) string {
	if dir := getenv("HOME"); dir != "" {
		return dir
	}
	return getenv("USERPROFILE")
}

// Name turns paths, URLs and ids into one short file name.
func Name(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}
