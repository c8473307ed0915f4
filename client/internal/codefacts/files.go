// Package codefacts turns a clone's files into the code graph's facts, and moves
// those to and from the gateway.
package codefacts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// MaxFiles is the most source files that one graph may have.
const MaxFiles = 50_000

// File is a path whose content has facts.
type File struct {
	gitrepo.Entry
	Language lang.Language
}

// Key names the file's facts, which every file with these bytes shares. Facts
// are stored redacted, so other rules of redaction give other facts.
func (f File) Key() string {
	key := f.Language.Name() + "/" + strconv.Itoa(f.Language.Version()) + "." + redact.Version + "/" + f.Blob
	if !f.Language.Source() {
		return protocol.ManifestPrefix + key
	}
	return key
}

// Scope digests what, beside the commit, decides a snapshot's content.
func Scope(include []string) string {
	return home.Name(append([]string{lang.Versions() + redact.Version}, include...)...)
}

// Select picks the entries that the graph covers, and counts the vendored ones
// that it leaves out. Manifests outside the include prefixes are kept, because
// they say how the imports inside resolve.
func Select(entries []gitrepo.Entry, include []string) (files []File, vendored int) {
	for _, entry := range entries {
		language, ok := lang.For(entry.Path)
		covers := func(prefix string) bool { return workspace.Covers(prefix, entry.Path) }
		switch {
		case !ok, language.Source() && len(include) > 0 && !slices.ContainsFunc(include, covers):
		case lang.Vendored(entry.Path):
			vendored++
		default:
			files = append(files, File{entry, language})
		}
	}
	return files, vendored
}

// ErrTooManyFiles is in the error for a repo past [MaxFiles].
const ErrTooManyFiles = problem.Sentinel("too many files")

// tooManyFiles is an ErrTooManyFiles with a text of its own.
type tooManyFiles string

func (e tooManyFiles) Error() string { return string(e) }
func (tooManyFiles) Unwrap() error   { return ErrTooManyFiles }

// CheckSize returns an ErrTooManyFiles if there are more source files than limit.
func CheckSize(files []File, limit int) error {
	if len(files) <= limit {
		return nil
	}
	total, counts := 0, map[string]int{}
	for _, file := range files {
		if !file.Language.Source() {
			continue
		}
		total++
		for i := range len(file.Path) {
			if file.Path[i] == '/' {
				counts[file.Path[:i]]++
			}
		}
	}
	if total <= limit {
		return nil
	}
	largestThatFit := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(folder string) bool {
		parent := path.Dir(folder)
		return counts[folder] > limit || parent != "." && counts[parent] <= limit
	})
	slices.SortStableFunc(largestThatFit, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	const shown = 10
	text := fmt.Sprintf("the graph was not built: %s source files is over the limit of %s; pick the folders that you work in:", textfmt.Number(total), textfmt.Number(MaxFiles))
	for _, folder := range largestThatFit[:min(len(largestThatFit), shown)] {
		text += fmt.Sprintf("\n  memo init --include %s    # %s files", textfmt.ShellWord(folder), textfmt.Number(counts[folder]))
	}
	return tooManyFiles(text)
}

// extract parses a file. It fails only if the file's bytes are not to be had: one
// that cannot be parsed gives a fact that says why.
func extract(file File, read func(File) ([]byte, error)) (protocol.Fact, error) {
	fact := protocol.Fact{Key: file.Key()}
	content, err := read(file)
	if errors.Is(err, gitrepo.ErrTooLarge) {
		fact.Skipped = fmt.Sprintf("larger than %d MB", lang.MaxFileSize>>20)
		return fact, nil
	} else if err != nil {
		return fact, err
	}
	facts, unparsed := file.Language.Extract(content)
	if unparsed != nil {
		fact.Skipped = unparsed.Error()
		return fact, nil
	}
	facts.RewriteText(redact.Text)
	fact.Symbols, fact.Damaged = facts.SymbolCount(), facts.Damaged()
	fact.Data, err = facts.MarshalBinary()
	return fact, err
}
