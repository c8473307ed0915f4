package background

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/harness/internal/errlog"
)

func TestAJobRunsOnceForItsOwnKeyAndAFailureIsTriedLater(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := In(dir, func(string) string { return "" }), In(dir, func(string) string { return "another key" })
	err := errors.Join(ours.add(Job{Kind: "good"}), ours.add(Job{Kind: "good"}), ours.add(Job{Kind: "bad"}), theirs.add(Job{Kind: "theirs"}))
	runs := map[string]int{}
	do := func(_ context.Context, job Job) error {
		if runs[job.Kind]++; job.Kind == "bad" && runs["bad"] == 1 {
			panic("the first time")
		}
		return nil
	}
	err = errors.Join(err, ours.Drain(t.Context(), do), ours.Drain(t.Context(), do))
	if err != nil || runs["good"] != 1 || runs["bad"] != 1 || runs["theirs"] != 0 || !strings.Contains(errlog.Last(dir, time.Hour), "the first time") {
		t.Fatalf("%v: %v", runs, err)
	}
	failed, _ := filepath.Glob(filepath.Join(ours.home.Queue(), "*"+taken))
	err = errors.Join(os.Chtimes(failed[0], time.Time{}, time.Now().Add(-2*retryAfter)), ours.Drain(t.Context(), do), theirs.Drain(t.Context(), do))
	if left, _ := os.ReadDir(ours.home.Queue()); err != nil || runs["bad"] != 2 || runs["theirs"] != 1 || len(left) > 0 {
		t.Errorf("%v, leaving %v: %v", runs, left, err)
	}
}
