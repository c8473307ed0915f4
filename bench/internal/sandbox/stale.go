package sandbox

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// StaleWords are in every note of [Box.StaleNotes].
const StaleWords = "the widget cache is missing its manifest"

// StaleNotes writes n notes on some new functions, and commits a change to each of
// those. Only the first three notes also say "after a quarterly rollover".
func (b *Box) StaleNotes(n int) {
	const files, functions = 20, 10
	commit := func(limit int) {
		for file := range files {
			var code strings.Builder
			for i := range functions {
				fmt.Fprintf(&code, "export function widget%d(size: number) {\n  return Math.min(size, %d);\n}\n", i, limit)
			}
			b.Write(fmt.Sprintf("src/widgets/part%d.ts", file), code.String())
		}
		b.Git("add", "src/widgets")
		b.Git("commit", "-qm", fmt.Sprint("Limit widgets to ", limit))
	}
	commit(10)
	random, words := rand.New(rand.NewPCG(1, 2)), strings.Fields(b.Read("src/internal/Observable.ts"))
	notes := make([]Note, n)
	for i := range notes {
		from := random.IntN(len(words) - 20)
		notes[i].Text = fmt.Sprintf("When %s, %s %d", StaleWords, strings.Join(words[from:from+20], " "), i)
		notes[i].Evidence = []string{fmt.Sprintf("src/widgets/part%d.ts#widget%d", i%files, i/files%functions)}
		if i < 3 {
			notes[i].Text += " after a quarterly rollover"
		}
	}
	b.Note(notes)
	commit(20)
	b.Memo("sync")
	b.Memo("worker") // so that none runs while a command is timed
	b.Settle()
}
