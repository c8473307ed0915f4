package errlog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/internal/home"
)

func TestTheLogIsCappedAndRedacted(t *testing.T) {
	dir := t.TempDir()
	for range 400 {
		Add(dir, "Stop", errors.New("https://ann:hunter2@example.com\nrefused "+strings.Repeat("x", 2*maxLine)))
	}
	if last := Last(dir, time.Hour); !strings.Contains(last, "Stop: https://") || strings.Contains(last, "hunter2") {
		t.Errorf("the last line is %q", last)
	}
	files, _ := os.ReadDir(filepath.Dir(home.Folder(dir).HookLog()))
	for _, file := range files {
		if info, _ := file.Info(); len(files) != 2 || info.Size() > maxFile+2*maxLine || info.Mode().Perm() != 0o600 {
			t.Errorf("%s, one of %d, has %d bytes and mode %v", file.Name(), len(files), info.Size(), info.Mode())
		}
	}
}
