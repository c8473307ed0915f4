package wire

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/harness/wire/internal/block"
)

const maxLinks = 40

// A link is a symbolic link, or the plain file that git checks out for one where
// core.symlinks is false. That file holds the target, so any text added to it
// would be committed as part of the target.
type link struct {
	target string
	plain  bool
	text   []byte // target as it is stored, which differs if memo's block was added
}

func hasBlock(text []byte) bool {
	_, has := block.Markdown(program).Body(text)
	return has
}

func linkTarget(text []byte) string {
	rest, _ := block.Markdown(program).Remove(text)
	return strings.TrimRight(string(rest), "\r\n")
}

// readLink returns the link at path, whose folder is a real one.
func (s *site) readLink(path string) (l link, ok bool) {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return l, false
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		text, err := os.Readlink(path)
		return link{target: linkTarget([]byte(text)), text: []byte(text)}, err == nil
	}
	links, known := s.trackedLinks()
	rel, inside := within(s.Root, path)
	if !inside || known && links[rel] == "" {
		return l, false
	}
	text, _ := readText(path)
	l = link{linkTarget(text), true, text}
	if l.target == "" {
		return l, false
	}
	if _, err := os.Lstat(filepath.Join(filepath.Dir(path), l.target)); err == nil || !known {
		return l, err == nil
	}
	// Either it dangles, or the user has put a file of their own in its place.
	staged, _ := s.git("cat-file", "blob", links[rel])
	return l, l.target == linkTarget(staged)
}

// trackedLinks returns the blob of each path that git's index has as a link.
func (s *site) trackedLinks() (links map[string]string, known bool) {
	if s.links == nil {
		out, err := s.git("ls-files", "--stage", "-z")
		s.links, s.linksKnown = map[string]string{}, err == nil
		for entry := range strings.SplitSeq(string(out), "\x00") {
			if rest, ok := strings.CutPrefix(entry, "120000 "); ok {
				blob, _, _ := strings.Cut(rest, " ")
				_, rel, _ := strings.Cut(rest, "\t")
				s.links[rel] = blob
			}
		}
	}
	return s.links, s.linksKnown
}

// resolve follows every link in path, whose end need not exist. It also returns
// the first plain link on the way, or "".
func (s *site) resolve(path string) (resolved, plain string, err error) {
	var names []string
	follow := func(target string) {
		if volume := filepath.VolumeName(target); filepath.IsAbs(target) {
			resolved, target = volume+string(filepath.Separator), target[len(volume):]
		}
		names = append(strings.Split(filepath.ToSlash(target), "/"), names...)
	}
	follow(s.abs(path))
	for links := 0; len(names) > 0; {
		next := filepath.Join(resolved, names[0])
		names = names[1:]
		l, ok := s.readLink(next)
		if !ok {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return "", "", errors.New("too many links")
		}
		if l.plain && plain == "" {
			plain = s.display(next)
		}
		follow(l.target)
	}
	resolved, err = canonical(resolved)
	return resolved, plain, err
}

// canonical spells path as the file system does, as far as it exists.
func canonical(path string) (string, error) {
	spelled, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return spelled, err
	}
	dir, err := canonical(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// follow returns the real file behind path, or else path.
func (s *site) follow(path string) string {
	if resolved, _, err := s.resolve(path); err == nil {
		return resolved
	}
	return s.abs(path)
}

// plainLink returns the first plain link on the way to path, or "".
func (s *site) plainLink(path string) string {
	_, plain, _ := s.resolve(path)
	return plain
}

const (
	plainLinkCause = "git checked this symbolic link out as a plain file, which no harness can follow"
	plainLinkFix   = "run `git config core.symlinks true`, delete the file and `git restore` it"
)

// damagedLinks lists the tracked links that have memo's block in their target's name.
func (s *site) damagedLinks() iter.Seq2[string, link] {
	return func(yield func(string, link) bool) {
		links, _ := s.trackedLinks()
		for _, rel := range slices.Sorted(maps.Keys(links)) {
			dir := filepath.Dir(s.abs(rel))
			if l, ok := s.readLink(s.abs(rel)); ok && hasBlock(l.text) && s.follow(dir) == dir && !yield(rel, l) {
				return
			}
		}
	}
}

func (s *site) repairLinks() {
	for rel, l := range s.damagedLinks() {
		path := s.abs(rel)
		repair := Change{Path: rel, Action: "point the link at " + printable(l.target) + " again", resolved: path}
		if l.plain {
			repair.before, repair.after = l.text, []byte(l.target)
		} else {
			s.plan.Changes = append(s.plan.Changes, Change{Path: rel, Action: "delete the broken link", resolved: path})
			repair.linkTo = l.target
		}
		s.plan.Changes = append(s.plan.Changes, repair)
		if hasBlock(s.committed(path)) {
			s.stepf("Commit %s: the link is broken for your teammates too.", rel)
		}
	}
}
