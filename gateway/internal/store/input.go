package store

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/repokey"
	"github.com/memo/memo/workspace"
)

const (
	maxName  = 100 // characters
	maxToken = 200 // bytes of a commit, scope, fact key or session
)

// optionalName cleans what people call a member, key, pipeline and the like.
func optionalName(what, name string) (string, error) {
	name = workspace.CleanText(name)
	if utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", refusal.Invalid("%s is one line of at most %d characters", what, maxName)
	}
	return name, nil
}

func requiredName(what, name string) (string, error) {
	name, err := optionalName(what, name)
	if err == nil && name == "" {
		return "", refusal.Invalid("%s is empty; give one", what)
	}
	return name, err
}

// checkToken bounds a machine-made identifier.
func checkToken(what, token string) error {
	if token == "" || len(token) > maxToken || strings.ContainsFunc(token, unicode.IsControl) {
		return refusal.Invalid("%s is one line of 1 to %d bytes", what, maxToken)
	}
	return nil
}

// repoKey normalizes again what clients send, so that no other client of the
// API can store a credential or split a repo by its spelling.
func repoKey(remote string) (string, error) {
	key, err := repokey.Normalize(remote)
	if err != nil {
		return "", refusal.Invalid("%v", err)
	}
	return key, nil
}
