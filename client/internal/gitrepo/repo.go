// Package gitrepo reads a git clone. It never writes to it, takes its locks,
// reaches a remote or prompts.
//
// go-git reads the configuration and references of ordinary clones, so that
// [Open], [Repo.Head] and [Repo.DefaultCommit] start no process, and the commits
// and trees of small ones. The git program answers where go-git cannot read the
// clone, disagrees with git, or is slower (see BenchmarkColdRead).
//
// Ids are lower-case hex. Paths are slash-separated, start at the root, and are
// never patterns. A limit of zero means no limit. All methods are safe for
// concurrent use.
package gitrepo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/memo/memo/internal/problem"
)

const (
	// ErrNotRepo means that a folder is in no git work tree.
	ErrNotRepo = problem.Sentinel("not in a git repository")
	// ErrUnsafe means that git's safe.directory setting does not allow the clone.
	ErrUnsafe = problem.Sentinel("git refuses this clone, because another user owns it")
	// ErrMissing means that an object, revision or file is absent.
	ErrMissing = problem.Sentinel("not found")
	// ErrTooLarge means that content is over the caller's limit.
	ErrTooLarge = problem.Sentinel("too large")
	// ErrRefused means that a path names something other than a regular file
	// of this work tree.
	ErrRefused = problem.Sentinel("refused")
)

// Repo is one work tree of a clone. Its folders are absolute, with symlinks
// resolved.
type Repo struct {
	Root      string // the top of the work tree
	GitDir    string // this work tree's HEAD and index
	CommonDir string // what all work trees of the clone share

	format        format
	writtenOrigin string
	objects       *objectReader
	trees         treeCache
	listed        atomic.Pointer[listing] // the last that Tree made
	watch         watch
	commits       sync.Map // each commitHeader read so far, by id
	ancestors     sync.Map // the [2]string{ancestor, commit} pairs proven so far
}

// Open finds the work tree that holds dir. Like git -C, it goes by dir's real
// path; unlike it, GIT_DIR and its kin have no say.
func Open(dir string) (*Repo, error) {
	start, err := realPath("", dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRepo, err)
	}
	r, err := discover(start)
	if err != nil {
		return nil, err
	}
	// Much is read without git, and none of it may be where git would refuse.
	if !isOwn(r.Root, filepath.Join(r.Root, ".git"), r.GitDir) {
		if _, err := r.git(context.Background(), "rev-parse", "--git-dir"); err != nil {
			return nil, err
		}
	}
	if err := r.configure(); err != nil {
		return nil, err
	}
	r.objects = newObjectReader(r)
	return r, nil
}

// Close frees the files and the git process that reading objects needed.
func (r *Repo) Close() error {
	r.watch.mu.Lock()
	r.watch.stop()
	r.watch.mu.Unlock()
	r.objects.release()
	return nil
}

func discover(start string) (*Repo, error) {
	for root := start; ; root = filepath.Dir(root) {
		dotGit := filepath.Join(root, ".git")
		if info, err := os.Stat(dotGit); err == nil {
			if info.Mode().IsRegular() {
				return followGitFile(root, dotGit)
			}
			// git, too, walks on past a .git folder that is no repository.
			if r, ok := repoAt(root, dotGit); ok {
				return r, nil
			}
		}
		if root == filepath.Dir(root) {
			return nil, fmt.Errorf("%s is %w", start, ErrNotRepo)
		}
	}
}

// followGitFile opens a linked worktree or submodule, whose .git is a file.
func followGitFile(root, gitFile string) (*Repo, error) {
	line, err := readLine(gitFile)
	if err != nil {
		return nil, err
	}
	if target, ok := strings.CutPrefix(line, "gitdir: "); ok {
		if r, ok := repoAt(root, target); ok {
			return r, nil
		}
	}
	return nil, problem.Wrap(fmt.Errorf("%w: %s points to no repository", ErrNotRepo, gitFile), "if one was moved, run git worktree repair in it")
}

func repoAt(root, gitDir string) (*Repo, bool) {
	gitDir, err := realPath(root, gitDir)
	if err != nil {
		return nil, false
	}
	commonDir := gitDir
	if line, err := readLine(filepath.Join(gitDir, "commondir")); err == nil {
		if commonDir, err = realPath(gitDir, line); err != nil {
			return nil, false
		}
	}
	ok := exists(gitDir, "HEAD") && exists(commonDir, "objects") && exists(commonDir, "refs")
	return &Repo{Root: root, GitDir: gitDir, CommonDir: commonDir}, ok
}

// askLayout lets git say what an unusual configuration means.
func (r *Repo) askLayout() error {
	out, err := r.git(context.Background(), "rev-parse", "--show-object-format", "--show-toplevel")
	if err != nil {
		if stderrHas(err, "must be run in a work tree") {
			return fmt.Errorf("%w: %s is bare and has no work tree", ErrNotRepo, r.GitDir)
		}
		return err
	}
	algorithm, root, _ := strings.Cut(trimLine(out), "\n")
	r.format.sha256 = algorithm == "sha256"
	r.Root, err = realPath("", root)
	return err
}

// realPath resolves name, taken from base if it is relative.
func realPath(base, name string) (string, error) {
	if !filepath.IsAbs(name) {
		if base == "" {
			var err error
			if base, err = os.Getwd(); err != nil {
				return "", err
			}
		}
		// Not Join, which would cancel ".." against a symlink.
		name = base + string(filepath.Separator) + name
	}
	return filepath.EvalSymlinks(name)
}

func readLine(name string) (string, error) {
	data, err := os.ReadFile(name)
	return strings.TrimRight(string(data), "\r\n"), err
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
