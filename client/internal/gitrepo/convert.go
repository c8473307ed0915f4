package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Conversion is what git does to a file between a blob and the work tree, line ends aside.
type Conversion struct {
	Filter  string // its name
	Builtin bool   // by ident or working-tree-encoding
}

// Conversion goes by the work tree's attributes. It starts no process unless an
// attributes file speaks of conversions.
func (r *Repo) Conversion(ctx context.Context, path string) (c Conversion, err error) {
	name, err := cleanPath(path)
	if err != nil || !r.mayConvert(name) {
		return c, err
	}
	out, err := r.git(ctx, "check-attr", "-z", "filter", "ident", "working-tree-encoding", "--", name)
	for answer := range slices.Chunk(records(out), 3) {
		switch {
		case len(answer) < 3 || answer[2] == "unspecified" || answer[2] == "unset":
		case answer[1] == "filter":
			c.Filter = answer[2]
		default:
			c.Builtin = true
		}
	}
	return c, err
}

func (r *Repo) mayConvert(name string) bool {
	home, _ := os.UserHomeDir()
	files := []string{
		filepath.Join(r.Root, ".gitattributes"),
		filepath.Join(r.CommonDir, "info", "attributes"),
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "attributes"),
		filepath.Join(home, ".gitattributes"), // where core.attributesFile mostly points
	}
	for dir := range folders(name) {
		files = append(files, filepath.Join(r.Root, dir, ".gitattributes"))
	}
	return slices.ContainsFunc(files, func(file string) bool {
		rules := readSmall(file, 1<<20)
		return bytes.Contains(rules, []byte("filter")) || bytes.Contains(rules, []byte("ident")) || bytes.Contains(rules, []byte("encoding"))
	})
}

// readSmall is nil for anything but a regular file of up to limit bytes.
func readSmall(file string, limit int64) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}

// HasFilter reports whether this clone is set up to run a filter.
func (r *Repo) HasFilter(ctx context.Context, filter string) bool {
	return slices.ContainsFunc([]string{"clean", "smudge", "process"}, func(step string) bool {
		out, _ := r.git(ctx, "config", "--get", "filter."+filter+"."+step)
		return trimLine(out) != ""
	})
}

// CleanBlob returns the id that git add would give a file of the work tree.
func (r *Repo) CleanBlob(ctx context.Context, path string) (string, error) {
	out, err := r.git(ctx, "hash-object", "--", path)
	return trimLine(out), err
}

// Converted returns a blob as git would check it out at path. It is not for a path with
// a filter, which could fetch.
func (r *Repo) Converted(ctx context.Context, blob, path string) ([]byte, error) {
	out, err := r.git(ctx, "cat-file", "--filters", "--path="+path, blob)
	return []byte(out), err
}

// LFSPointer returns the SHA-256 of the file for which a Git LFS pointer stands, or "".
func LFSPointer(content []byte) (oid string) {
	const maxPointer = 1024
	if len(content) >= maxPointer || !bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) {
		return ""
	}
	for field := range strings.FieldsSeq(string(content)) {
		// An extension's line has the hash of its input, and comes before the file's.
		if digits, ok := strings.CutPrefix(field, "sha256:"); ok && len(digits) == 64 && strings.Trim(digits, "0123456789abcdef") == "" {
			oid = digits
		}
	}
	return oid
}

// LFSObject returns a file that Git LFS has already fetched, or nil.
func (r *Repo) LFSObject(oid string, limit int64) []byte {
	return readSmall(filepath.Join(r.CommonDir, "lfs", "objects", oid[:2], oid[2:4], oid), limit)
}
