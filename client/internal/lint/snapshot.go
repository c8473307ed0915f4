package lint

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/internal/textfile"
)

// uncommitted stands for the blob of a file that differs from HEAD's.
const uncommitted = "uncommitted"

// snapshot is the files of a work tree or of a commit. It lasts for one request,
// whose context it holds.
type snapshot struct {
	*refs.Files
	ctx     context.Context
	repo    *gitrepo.Repo
	commit  string            // "" before the first
	paths   []string          // of the regular files, in order
	blobs   map[string]string // by path
	links   map[string]bool   // symlinks and submodules, whose insides are unknown
	onDisk  bool
	changes []gitrepo.Change // since the commit
	err     error            // git's first failure
}

func commitTree(ctx context.Context, repo *gitrepo.Repo, commit string) (*snapshot, error) {
	s := &snapshot{ctx: ctx, repo: repo, commit: commit}
	s.load()
	s.index()
	return s, s.err
}

func workTree(ctx context.Context, repo *gitrepo.Repo) (*snapshot, error) {
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	s := &snapshot{ctx: ctx, repo: repo, commit: head.Commit, onDisk: true}
	s.load()
	changed, err := repo.Status(ctx)
	s.fail(err)
	for _, name := range changed {
		change := gitrepo.Change{Path: name, Old: s.blobs[name], New: uncommitted}
		delete(s.blobs, name)
		delete(s.links, name)
		switch info, err := os.Lstat(filepath.Join(repo.Root, name)); {
		case err != nil:
			change.New = ""
		case info.Mode().IsRegular():
			s.blobs[name] = uncommitted
		default:
			s.links[name] = true
		}
		s.changes = append(s.changes, change)
	}
	s.index()
	return s, s.err
}

func (s *snapshot) load() {
	s.blobs, s.links = map[string]string{}, map[string]bool{}
	if s.commit == "" {
		return
	}
	entries, err := s.repo.Tree(s.ctx, s.commit)
	s.fail(err)
	for _, entry := range entries {
		s.blobs[entry.Path] = entry.Blob
	}
	links, err := s.repo.Links(s.ctx, s.commit)
	s.fail(err)
	for _, link := range links {
		s.links[link] = true
	}
}

func (s *snapshot) index() {
	s.paths = slices.Sorted(maps.Keys(s.blobs))
	s.Files = refs.NewFiles(slices.Concat(s.paths, slices.Sorted(maps.Keys(s.links))))
}

// fail keeps an error that is not about one file. What a partial clone lacks is
// only less to go by.
func (s *snapshot) fail(err error) {
	_, ofFile := errors.AsType[*fs.PathError](err)
	ofFile = ofFile || errors.Is(err, gitrepo.ErrMissing) || errors.Is(err, gitrepo.ErrTooLarge) || errors.Is(err, gitrepo.ErrRefused)
	if s.err == nil && !ofFile {
		s.err = err
	}
}

// mayHave is Has, and is also true of what is behind a link.
func (s *snapshot) mayHave(name string) bool {
	for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
		if s.links[dir] {
			return true
		}
	}
	return s.Has(name)
}

func (s *snapshot) read(name string, limit int64) ([]byte, error) {
	blob := s.blobs[name]
	if s.onDisk {
		content, err := s.repo.ReadFile(name, limit)
		isSparse := errors.Is(err, gitrepo.ErrMissing) && blob != "" && blob != uncommitted
		if !isSparse {
			return content, err
		}
	}
	if blob == "" {
		return nil, gitrepo.ErrMissing
	}
	return s.repo.Blob(s.ctx, blob, limit)
}

// text returns a version of a file, or "" if it is absent, huge or not text.
func (s *snapshot) text(name, blob string) string {
	var content []byte
	var err error
	switch blob {
	case "":
	case s.blobs[name], uncommitted:
		content, err = s.read(name, lang.MaxFileSize)
	default:
		content, err = s.repo.Blob(s.ctx, blob, lang.MaxFileSize)
	}
	s.fail(err)
	if bytes.IndexByte(textfile.Decode(content[:min(len(content), 1024)]), 0) >= 0 {
		return ""
	}
	return textfile.Text(content)
}

// eachCode reads every text file that is not prose.
func (s *snapshot) eachCode(visit func(name, text string)) {
	for _, name := range s.paths {
		if !isProse(name) && !isMedia(name) && s.ctx.Err() == nil {
			visit(name, s.text(name, s.blobs[name]))
		}
	}
}

// onDisk follows no symlink out of the folder.
func onDisk(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(name)
	return err == nil
}

func hasExtension(name, list string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext != "" && strings.Contains(list+" ", ext+" ")
}

func isProse(name string) bool {
	isPrompt := !isSource(name) && isUnder(name, "agents", "commands", "prompts", "skills") && strings.HasPrefix(name, ".")
	return isPrompt || hasExtension(name, ".md .mdx .mdc .markdown .rst .adoc") || isInstructions(name) || strings.HasPrefix(path.Base(name), "CHANGE")
}

func isMedia(name string) bool {
	return hasExtension(name, ".png .jpg .jpeg .gif .webp .ico .svg .pdf .mp3 .mp4 .wav .woff .woff2 .ttf .otf .zip .gz .jar .map")
}

func isSource(name string) bool {
	return !lang.Vendored(name) && hasExtension(name, ".ts .tsx .mts .cts .js .jsx .mjs .cjs .vue .svelte .astro .go .py .pyi .rs .java .kt "+
		".kts .scala .groovy .swift .m .mm .c .h .cc .cpp .cxx .hpp .cs .fs .rb .php .dart .ex .exs .erl .lua .zig .sol .sh .bash .ps1 .gd .jl .r")
}

// isUnder reports whether any folder of a path has one of the names.
func isUnder(name string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(part string) bool { return slices.Contains(folders, part) })
}

// isSample is true of tests and examples, whose names and values are not the product's.
func isSample(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	for _, suffix := range []string{"_test", ".test", ".spec", "_spec", "Test", "Tests"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	return strings.HasPrefix(stem, "test_") || isUnder(name, "test", "tests", "__tests__", "spec", "testdata", "fixtures", "example", "examples", "docs")
}
