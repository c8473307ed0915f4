package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"os"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/gittest"
)

func FuzzParseIndex(f *testing.F) {
	g := gittest.New(f)
	g.Write("src/a", "a")
	g.Write("src/ab", "b")
	g.Commit("Start")
	for _, version := range []string{"2", "4"} {
		g.Git("update-index", "--index-version="+version)
		data, err := os.ReadFile(filepath.Join(g.Dir, ".git", "index"))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		parseIndex(data, sha1.Size, func(e indexEntry) {
			if len(e.hash) != sha1.Size || bytes.IndexByte(e.path, 0) >= 0 {
				t.Errorf("got the entry %+v", e)
			}
		})
	})
}
