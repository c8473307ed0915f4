package checkout

import (
	"bytes"
	"slices"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/workspace/verify"
)

var _ verify.Converting = (*tree)(nil)

// Stored implements verify.Converting. It never runs a smudge filter, which could fetch.
func (t *tree) Stored(path string) verify.Stored {
	return t.stored.Get(path, func(string) verify.Stored {
		content, err := t.Read(path)
		if err != nil {
			return verify.Stored{}
		}
		repo := t.clone.Repo
		s := verify.Stored{Blob: repo.HashBlob(content), SHA256: gitrepo.LFSPointer(content)}
		_, onDisk := t.files.(*diskFiles)
		if s.SHA256 != "" {
			if s.Content = repo.LFSObject(s.SHA256, maxEvidenceFile); s.Content == nil && !onDisk {
				s.Content = t.clone.checkedOut(path, s.Blob)
			}
			if s.Content == nil {
				s.Hidden = "this clone has only its Git LFS pointer; `git lfs pull` fetches it"
			}
			return s
		}
		conversion, err := repo.Conversion(t.clone.ctx, path)
		if err != nil || conversion == (gitrepo.Conversion{}) {
			return verify.Stored{}
		}
		if onDisk {
			err = t.clone.convertedOnDisk(&s, path, content, conversion)
		} else {
			err = t.clone.convertedInCommit(&s, path, conversion)
		}
		if err != nil {
			s.Content, s.Hidden = nil, "git cannot convert it"
		}
		return s
	})
}

func (c *Clone) convertedOnDisk(s *verify.Stored, path string, content []byte, conversion gitrepo.Conversion) (err error) {
	if conversion.Filter != "" && !c.Repo.HasFilter(c.ctx, conversion.Filter) {
		s.Hidden = "this clone is not set up for its filter, " + conversion.Filter
		return nil
	}
	if s.Blob, err = c.Repo.CleanBlob(c.ctx, path); conversion.Filter != "" && s.Blob == c.Repo.HashBlob(content) && isPlaceholder(content) {
		s.Hidden = "the filter " + conversion.Filter + " has not fetched it"
	} else {
		s.Content = content
	}
	return err
}

func (c *Clone) convertedInCommit(s *verify.Stored, path string, conversion gitrepo.Conversion) (err error) {
	if conversion.Filter == "" {
		s.Content, err = c.Repo.Converted(c.ctx, s.Blob, path)
		return err
	}
	if s.Content = c.checkedOut(path, s.Blob); s.Content == nil {
		s.Hidden = "that version is behind the filter " + conversion.Filter + ", and is not checked out"
	}
	return nil
}

// checkedOut returns a blob as the work tree has it, or nil if that has another.
func (c *Clone) checkedOut(path, blob string) []byte {
	if onDisk := c.newTree(c.newDiskFiles("")).Stored(path); onDisk.Blob == blob {
		return onDisk.Content
	}
	return nil
}

// isPlaceholder is true of the line or two with a hash that git-annex and its like leave
// for a file.
func isPlaceholder(content []byte) bool {
	const maxSize, minHash = 300, 32
	notHex := func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'f') }
	return len(content) <= maxSize && slices.ContainsFunc(bytes.FieldsFunc(content, notHex), func(run []byte) bool { return len(run) >= minHash })
}
