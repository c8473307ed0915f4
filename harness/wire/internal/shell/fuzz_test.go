package shell_test

import (
	"testing"

	"github.com/memo/memo/harness/wire/internal/shell"
)

func FuzzCut(f *testing.F) {
	f.Add("it's a $path", "hook Stop")
	f.Fuzz(func(t *testing.T, word, rest string) {
		if gotWord, gotRest, ok := shell.Cut(shell.Quote(word) + " " + rest); !ok || gotWord != word || gotRest != rest {
			t.Errorf("%q and %q came back as %q and %q", word, rest, gotWord, gotRest)
		}
	})
}
