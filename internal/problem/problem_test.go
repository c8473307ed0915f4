package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestSplit(t *testing.T) {
	missing := Wrap(fs.ErrNotExist, "run %s; then retry", "init")
	for _, c := range []struct {
		err        error
		cause, fix string
	}{
		{missing, "file does not exist", "run init; then retry"},
		{fmt.Errorf("open: %w", missing), "open: file does not exist", "run init; then retry"},
		{fmt.Errorf("%w\nmore", missing), "file does not exist; run init; then retry\nmore", ""},
		{errors.New("a; b"), "a; b", ""},
	} {
		if cause, fix := Split(c.err); cause != c.cause || fix != c.fix {
			t.Errorf("Split(%q) = %q, %q", c.err, cause, fix)
		}
	}
	if !errors.Is(missing, fs.ErrNotExist) {
		t.Error("the cause is hidden from errors.Is")
	}
}
