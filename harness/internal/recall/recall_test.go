package recall

import (
	"os"
	"strings"
	"testing"
	"time"
)

func put(t *testing.T, s Store, output string, age time.Duration) string {
	t.Helper()
	id := NewID()
	if err := s.Put(id, output); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(s.path(id), time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
	return id
}

func TestOriginalsExpireAndAreCapped(t *testing.T) {
	s := In(t.TempDir())
	expired := put(t, s, "old", lifetime+time.Hour)
	if _, err := s.Get(expired); err == nil || s.Has(expired) {
		t.Error("an expired original is still there")
	}
	oldest, large := put(t, s, "oldest", 2*time.Hour), put(t, s, "", time.Hour)
	if err := os.Truncate(s.path(large), maxTotal-smallEntry); err != nil {
		t.Fatal(err)
	}
	newest := put(t, s, strings.Repeat("x", smallEntry), 0)
	if s.Has(oldest) || !s.Has(newest) {
		t.Error("the oldest did not make room for the newest")
	}
}

func TestOnlyAnIDNamesAnOriginal(t *testing.T) {
	if _, err := In(t.TempDir()).Get("../../x/yz"); err == nil || !strings.Contains(err.Error(), "not the id") {
		t.Error(err)
	}
}
