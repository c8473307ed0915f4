package wire

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/memo/memo/internal/textfmt"
)

func TestShellAndCutReadWhatQuoteWrote(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	alphabet := []rune("ab/ '\"\\$`;&|*~#=!\né")
	script, want := `printf '%s\0'`, ""
	for range 500 {
		var word string
		for range r.IntN(6) {
			word += string(alphabet[r.IntN(len(alphabet))])
		}
		if got, rest, ok := cutWord(textfmt.ShellWord(word) + " x y"); !ok || got != word || rest != "x y" {
			t.Errorf("%q: got %q, %q, %v", word, got, rest, ok)
		}
		script, want = script+" "+textfmt.ShellWord(word), want+word+"\x00"
	}
	if got, err := exec.Command("sh", "-c", script).Output(); string(got) != want {
		t.Errorf("the shell read %q, %v", got, err)
	}
}

func TestCutRefusesOtherSpellings(t *testing.T) {
	for command := range strings.SplitSeq(`$(x) a;b "a" 'a ~/a a=b a\b`, " ") {
		if _, _, ok := cutWord(command); ok {
			t.Errorf("%q was accepted", command)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add("it's a $path", "hook Stop")
	f.Fuzz(func(t *testing.T, word, rest string) {
		if gotWord, gotRest, ok := cutWord(textfmt.ShellWord(word) + " " + rest); !ok || gotWord != word || gotRest != rest {
			t.Errorf("%q and %q came back as %q and %q", word, rest, gotWord, gotRest)
		}
	})
}
