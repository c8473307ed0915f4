package checkout

import (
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
		if s.SHA256 != "" {
			if s.Content = repo.LFSObject(s.SHA256, maxEvidenceFile); s.Content == nil {
				s.Hidden = "this clone has only its Git LFS pointer; `git lfs pull` fetches it"
			}
			return s
		}
		conversion, err := repo.Conversion(t.clone.ctx, path)
		if err != nil || conversion == (gitrepo.Conversion{}) {
			return verify.Stored{}
		}
		if _, onDisk := t.files.(*diskFiles); onDisk {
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
	s.Content = content
	s.Blob, err = c.Repo.CleanBlob(c.ctx, path)
	return err
}

func (c *Clone) convertedInCommit(s *verify.Stored, path string, conversion gitrepo.Conversion) (err error) {
	if conversion.Filter == "" {
		s.Content, err = c.Repo.Converted(c.ctx, s.Blob, path)
		return err
	}
	if onDisk := c.newTree(c.newDiskFiles("")).Stored(path); onDisk.Blob == s.Blob {
		*s = onDisk
	} else {
		s.Hidden = "that version is behind the filter " + conversion.Filter + ", and is not checked out"
	}
	return nil
}
