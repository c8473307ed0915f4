package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/internal/home"
)

func TestDoctorTellsACauseFromItsFix(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "odd; folder")
	config := home.Folder(dir).Config()
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(config, []byte(`{"version": 99}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	getenv := func(name string) string { return map[string]string{"MEMO_HOME": dir}[name] }
	err := runDoctor(t.Context(), doctorOptions{Stdout: &stdout, Stderr: &stderr, Getenv: getenv})
	want := "FAIL  config: " + config + " was written by a newer memo\n      fix: upgrade memo to use it\n\n1 check failed.\n"
	if !errors.Is(err, errReported) || stdout.String() != want || stderr.Len() > 0 {
		t.Errorf("got %v, %q and %q", err, &stdout, &stderr)
	}
}
