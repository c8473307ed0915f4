package store

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/repokey"
	"github.com/memo/memo/workspace"
)

const (
	maxName  = 100 // characters
	maxToken = 200 // bytes of a commit, scope, fact key or session
)

func refuse(code api.ErrorCode, cause, nextStep string) error {
	return &api.Error{Code: code, Message: cause, Hint: nextStep}
}

func invalid(format string, args ...any) error {
	return &api.Error{Code: api.Invalid, Message: fmt.Sprintf(format, args...)}
}

// inBatch says which item of several a refusal is about.
func inBatch(err error, index, size int) error {
	if refusal, ok := errors.AsType[*api.Error](err); ok && size > 1 {
		return refuse(refusal.Code, fmt.Sprintf("item %d: %s", index+1, refusal.Message), refusal.Hint)
	}
	return err
}

func checkBatch(what string, size int) error {
	if size > api.MaxBatch {
		return refuse(api.TooLarge, fmt.Sprintf("there are %d %s and the limit is %d", size, what, api.MaxBatch), "send them in several calls")
	}
	return nil
}

// optionalName cleans what people call a member, key, pipeline and the like.
func optionalName(what, name string) (string, error) {
	name = workspace.CleanText(name)
	if utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", invalid("%s is one line of at most %d characters", what, maxName)
	}
	return name, nil
}

func requiredName(what, name string) (string, error) {
	name, err := optionalName(what, name)
	if err == nil && name == "" {
		return "", invalid("%s is empty; give one", what)
	}
	return name, err
}

// checkToken bounds a machine-made identifier.
func checkToken(what, token string) error {
	if token == "" || len(token) > maxToken || strings.ContainsFunc(token, unicode.IsControl) {
		return invalid("%s is one line of 1 to %d bytes", what, maxToken)
	}
	return nil
}

// repoKey normalizes again what clients send, so that no other client of the
// API can store a credential or split a repo by its spelling.
func repoKey(remote string) (string, error) {
	key, err := repokey.Normalize(remote)
	if err != nil {
		return "", invalid("%v", err)
	}
	return key, nil
}
