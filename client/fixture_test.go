package client

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAReaderOfVersion1Opens(t *testing.T) {
	s := &session{home: t.TempDir()}
	if err := os.CopyFS(filepath.Dir(s.readerFile()), os.DirFS("../testdata/formats/v1")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(s.home, "copies", "reader.json"), s.readerFile()); err != nil {
		t.Fatal(err)
	}
	if got := s.lastReader(); got.Member.Name != "Ann" || got.Account != "acme" || got.Binding.Repo != "example.com/acme/shop" {
		t.Errorf("got %+v", got)
	}
}
