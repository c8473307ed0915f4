package workspace

import (
	"slices"
	"strings"
	"time"
)

// Filter selects items by what is stored about them. An empty field selects
// everything; within a list, one match is enough.
type Filter struct {
	Types       []Type    `json:"types,omitempty"`
	Tags        []string  `json:"tags,omitempty"`
	Paths       []string  `json:"paths,omitempty"` // files or folders that evidence names
	Author      string    `json:"author,omitempty"`
	Agent       string    `json:"agent,omitempty"`
	Repo        string    `json:"repo,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Since       time.Time `json:"since,omitzero"`
	Until       time.Time `json:"until,omitzero"` // exclusive
}

// Match reports whether the filter selects the item.
func (f *Filter) Match(it *Item) bool {
	return (len(f.Types) == 0 || slices.Contains(f.Types, it.Type)) &&
		(len(f.Tags) == 0 || anyPair(f.Tags, it.Tags, strings.EqualFold)) &&
		(len(f.Paths) == 0 || anyPair(f.Paths, it.Paths(), Covers)) &&
		(f.Author == "" || strings.EqualFold(f.Author, it.Author) || f.Author == it.AuthorID) &&
		(f.Agent == "" || strings.EqualFold(f.Agent, it.Agent)) &&
		(f.Repo == "" || f.Repo == it.Repo) &&
		(f.Environment == "" || f.Environment == it.Environment) &&
		!it.Time.Before(f.Since) &&
		(f.Until.IsZero() || it.Time.Before(f.Until))
}

// Covers reports whether path is prefix, or lies in that folder.
func Covers(prefix, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(prefix, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

func anyPair(wanted, have []string, match func(wanted, have string) bool) bool {
	return slices.ContainsFunc(wanted, func(w string) bool {
		return slices.ContainsFunc(have, func(h string) bool { return match(w, h) })
	})
}
