package recall

import (
	"os"
	"strings"
	"testing"
)

func TestAnOriginalOfVersion1Opens(t *testing.T) {
	s := In(t.TempDir()) // a copy, since an old one has expired
	if err := os.CopyFS(string(s), os.DirFS("../../../testdata/formats/v1/recall")); err != nil {
		t.Fatal(err)
	}
	if got, err := s.Get("a5765ffdf9"); !strings.HasPrefix(got, "=== RUN   TestTotal\n") {
		t.Errorf("got %q, %v", got, err)
	}
}
