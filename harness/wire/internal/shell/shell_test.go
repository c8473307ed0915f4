package shell

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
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
		if got, rest, ok := Cut(Quote(word) + " x y"); !ok || got != word || rest != "x y" {
			t.Errorf("%q: got %q, %q, %v", word, got, rest, ok)
		}
		script, want = script+" "+Quote(word), want+word+"\x00"
	}
	if got, err := exec.Command("sh", "-c", script).Output(); string(got) != want {
		t.Errorf("the shell read %q, %v", got, err)
	}
}

func TestCutRefusesOtherSpellings(t *testing.T) {
	for command := range strings.SplitSeq(`$(x) a;b "a" 'a ~/a a=b a\b`, " ") {
		if _, _, ok := Cut(command); ok {
			t.Errorf("%q was accepted", command)
		}
	}
}
