package gitrepo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/memo/memo/internal/problem"
)

// format is how a clone is stored.
type format struct {
	sha256   bool
	ordinary bool // go-git can read it
}

// hashSize is the length of an id in bytes.
func (f format) hashSize() int {
	if f.sha256 {
		return 32
	}
	return 20
}

// configure learns the clone's format. Git takes these settings from the
// repository's own files alone, so includes and global files do not matter.
func (r *Repo) configure() error {
	settings := config.New()
	for _, name := range []string{filepath.Join(r.CommonDir, "config"), filepath.Join(r.GitDir, "config.worktree")} {
		if err := decodeConfig(name, settings); err != nil {
			return r.askLayout()
		}
	}
	if urls := settings.Section("remote").Subsection("origin").OptionAll("url"); len(urls) > 0 {
		r.writtenOrigin = urls[0]
	}
	for _, extension := range settings.Section("extensions").Options {
		switch strings.ToLower(extension.Key + "=" + extension.Value) {
		case "objectformat=sha1", "refstorage=files":
			continue
		}
		switch strings.ToLower(extension.Key) {
		case "noop", "partialclone", "preciousobjects", "relativeworktrees", "worktreeconfig":
		default:
			return r.askLayout()
		}
	}
	r.format.ordinary = true
	if r.GitDir == r.CommonDir && !r.isRootedBy(settings.Section("core")) {
		return r.askLayout()
	}
	return nil
}

// isRootedBy reports whether the settings plainly leave the work tree at Root.
func (r *Repo) isRootedBy(core *config.Section) bool {
	if core.HasOption("bare") && core.Option("bare") != "false" {
		return false
	}
	if !core.HasOption("worktree") {
		return true
	}
	root, err := realPath(r.GitDir, core.Option("worktree"))
	return err == nil && root == r.Root
}

func decodeConfig(name string, into *config.Config) error {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	return config.NewDecoder(file).Decode(into)
}

// Origin returns the URL that git would fetch origin from, or "" if there is no
// such remote. The URL may hold a credential.
func (r *Repo) Origin(ctx context.Context) (string, error) {
	out, err := r.git(ctx, "remote", "get-url", "origin")
	switch {
	case stderrHas(err, "No such remote"), out == "origin\n": // a remote without a URL echoes its name
		return "", nil
	case exitCode(err) > 0:
		// git's own words may quote the URL.
		return "", problem.Wrap(errors.New("git cannot read the origin remote"), "run git remote -v in %s to see why", r.Root)
	}
	return trimLine(out), err
}

// WrittenOrigin returns origin's URL as the clone's own config spelled it at Open,
// without includes or insteadOf. Unlike Origin it starts no process.
func (r *Repo) WrittenOrigin() string { return r.writtenOrigin }

// UserName returns git's user.name, or "" if it cannot be had.
func (r *Repo) UserName(ctx context.Context) string {
	out, _ := r.git(ctx, "config", "--get", "user.name")
	return trimLine(out)
}

// HooksDir returns the absolute folder that git runs hooks from. It may not
// exist yet.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.git(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return "", err
	}
	dir := trimLine(out)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Root, dir)
	}
	return filepath.Clean(dir), nil
}
