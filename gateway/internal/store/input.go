package store

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/repokey"
	"github.com/memo/memo/workspace"
)

const maxName = 100 // characters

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

// repoKey normalizes again what clients send, so that no other client of the
// API can store a credential or split a repo by its spelling.
func repoKey(remote string) (string, error) {
	key, err := repokey.Normalize(remote)
	if err != nil {
		return "", refusal.Invalid("%v", err)
	}
	return key, nil
}

// pick finds the one of all that has ref as its id, or else as its name or the
// start of its id. Its errors do not repeat ref, which may be a pasted secret.
func pick[T any](what, ref string, all []T, identify func(T) (id, name string)) (picked T, err error) {
	if i := slices.IndexFunc(all, func(v T) bool { id, _ := identify(v); return id == ref }); i >= 0 {
		return all[i], nil
	}
	var ids []string
	for _, v := range all {
		if id, name := identify(v); strings.EqualFold(name, ref) || workspace.IsIDPrefix(ref) && strings.HasPrefix(id, ref) {
			picked, ids = v, append(ids, id)
		}
	}
	switch len(ids) {
	case 0:
		return picked, refusal.New(api.NotFound, fmt.Sprintf("no %s has that id or name", what), "list them to find its id")
	case 1:
		return picked, nil
	}
	return picked, refusal.New(api.Ambiguous, fmt.Sprintf("that fits %d %ss", len(ids), what), "give one of their ids: "+strings.Join(ids, ", "))
}
