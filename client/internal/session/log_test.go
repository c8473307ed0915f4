package session

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/internal/home"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func add(t *testing.T, log Log, kind Kind, text string, when time.Time) {
	t.Helper()
	if err := log.Add(kind, text, when); err != nil {
		t.Fatal(err)
	}
}

func TestForADayCommandsCountInOneWorkTreeAndWordsInOneClone(t *testing.T) {
	folder := home.Folder(t.TempDir())
	log := LogOf(folder, "/shop", "/shop/.git")
	add(t, log, Ran, "make old", noon.Add(-25*time.Hour))
	add(t, log, Ran, "make new", noon.Add(-23*time.Hour))
	add(t, LogOf(folder, "/sibling", "/shop/.git"), Said, "hello there", noon)
	add(t, LogOf(folder, "/other", "/other/.git"), Said, "in another clone", noon)
	add(t, LogOf(folder, "/sibling", "/shop/.git"), Ran, "make other", noon)
	if r := log.Recent(noon); len(r.Ran) != 1 || r.Ran[0].Text != "make new" || len(r.Said) != 1 {
		t.Errorf("got %+v", r)
	}
	add(t, log, Said, "much later", noon.Add(72*time.Hour))
	if files, _ := os.ReadDir(log.dir); len(files) != 1 {
		t.Errorf("old files stay: %v", files)
	}
}

func TestATornOrHugeEntrySpoilsNoOther(t *testing.T) {
	log := LogOf(home.Folder(t.TempDir()), "/shop", "/shop/.git")
	add(t, log, Ran, "make torn", noon)
	if err := os.Truncate(log.file(noon, Ran), 20); err != nil {
		t.Fatal(err)
	}
	add(t, log, Ran, "make "+strings.Repeat("x ", maxText)+"|| true", noon)
	add(t, log, Ran, "make whole", noon)
	if r := log.Recent(noon); len(r.Ran) != 1 || r.Ran[0].Text != "make whole" {
		t.Errorf("got %.100v", r)
	}
}
