package gitrepo

import (
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// maxPackIndexBytes is about 9,000 objects. go-git loads every pack index whole,
// and past this size that takes longer than its quicker reads win back.
const maxPackIndexBytes = 256 << 10

// goGitStore reads commits and trees with no process, in the clones where
// go-git is able and quick.
type goGitStore struct {
	opened  bool
	storage *filesystem.Storage // nil where git does better
}

// read returns false for whatever git should be asked, including an object that
// seems absent: go-git overlooks some packs and alternates.
func (s *goGitStore) read(r *Repo, kind, id string) ([]byte, bool) {
	if !s.opened {
		s.opened = true
		if suitsGoGit(r) {
			options := filesystem.Options{KeepDescriptors: true}
			s.storage = filesystem.NewStorageWithOptions(osfs.New(r.CommonDir), cache.NewObjectLRU(maxCachedTreeBytes), options)
		}
	}
	if s.storage == nil {
		return nil, false
	}
	object, err := s.storage.EncodedObject(plumbing.AnyObject, plumbing.NewHash(id))
	if err != nil || object.Type().String() != kind {
		return nil, false
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, false
	}
	defer reader.Close()
	content := make([]byte, object.Size())
	_, err = io.ReadFull(reader, content)
	return content, err == nil
}

func (s *goGitStore) close() {
	if s.storage != nil {
		_ = s.storage.Close()
	}
	*s = goGitStore{}
}

func suitsGoGit(r *Repo) bool {
	if !r.format.ordinary || exists(r.CommonDir, "objects/info/alternates") {
		return false
	}
	files, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	var size int64
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".idx" {
			continue
		}
		if info, err := file.Info(); err == nil {
			size += info.Size()
		}
	}
	return size <= maxPackIndexBytes
}
