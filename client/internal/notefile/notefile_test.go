package notefile

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/memo/memo/workspace"
)

const somewhere = Dir + "/note.md"

func mustParse(t *testing.T, content string) *Note {
	t.Helper()
	n, bad := Parse(somewhere, []byte(content))
	if bad != nil {
		t.Fatalf("%v\n%s", bad, content)
	}
	return n
}

// awkward returns a text made of what means something to YAML, Markdown or git.
func awkward(r *rand.Rand) string {
	pieces := []string{
		"---", "\n---\n", "\n<<<<<<< HEAD\n", "\n\\>>>>>>> x\n", "\n", ": ", " #", "'", `"`, "&a", "*a", "!b", "{", "[", ",", "- ", "null", "true",
		"1e3", "0x1f", "é", "漢", "🙂", "\t", "%", "|", "\u2028", "\ufeff", "word",
	}
	text := pieces[r.IntN(len(pieces))]
	for range r.IntN(5) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text + "x"
}

func randomNote(r *rand.Rand) *workspace.Item {
	oneLine := func() string { return strings.Join(strings.Fields(awkward(r)), " ") }
	it := &workspace.Item{
		ID: fmt.Sprintf("%032d", r.Int64()), Type: workspace.Types()[r.IntN(8)], Text: awkward(r), Visibility: workspace.Shared, Done: r.IntN(2) == 0,
		Author: oneLine(), Time: time.UnixMilli(r.Int64N(1e12)).UTC(), Commit: strings.Repeat("1", 40), File: somewhere,
	}
	it.Gate = workspace.GateAccepted
	for i := range 1 + r.IntN(3) {
		it.Tags = append(it.Tags, oneLine())
		it.Evidence = append(it.Evidence, fmt.Sprintf(`a%d.yml:"%s"`, i, awkward(r)))
		it.Pins = append(it.Pins, workspace.Pin{
			Version: 1, Commit: it.Commit, FileHash: "12e45", Signature: awkward(r), Twins: []string{oneLine()}, Footprint: workspace.Footprint{Version: 4, Own: "0", Uses: awkward(r)},
		})
	}
	if r.IntN(2) == 0 {
		it.Dispute = &workspace.Dispute{By: oneLine(), Reason: awkward(r), Time: time.Unix(1e9, 0).UTC()}
		it.Edges = []workspace.Edge{{Kind: workspace.Supersedes, To: fmt.Sprintf("%032d", r.Int64())}}
	}
	it.Clean()
	return it
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		old, next := randomNote(r), randomNote(r)
		content, err := Render(old)
		if err != nil {
			t.Fatal(err)
		}
		rewritten, err := Rewrite(content, old, next)
		if err != nil {
			t.Fatal(err)
		}
		for file, want := range map[string]*workspace.Item{string(content): old, string(rewritten): next} {
			if diff := cmp.Diff(*want, mustParse(t, file).Item, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("%s\n%s", diff, file)
			}
		}
	}
}

func TestADamagedFileIsValidOrNamed(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		content, _ := Render(randomNote(r))
		at := r.IntN(len(content))
		file := string(content[:at]) + awkward(r) + string(content[min(at+r.IntN(20), len(content)):])
		n, bad := Parse(somewhere, []byte(file))
		if bad != nil {
			if bad.Line < 1 || bad.Fix == "" || strings.Contains(bad.Error(), "\n") {
				t.Fatalf("%q\n%s", bad, file)
			}
			continue
		}
		next := n.Item
		next.Done = !next.Done
		if _, err := Rewrite([]byte(file), &n.Item, &next); err != nil && !strings.Contains(err.Error(), "cannot edit") {
			t.Fatalf("%v\n%s", err, file)
		}
	}
}

const byHand = `---
# Ask finance first.
type: Dead-End   # for now
evidence:
  - deploy.yml:"replicas: 3"
  - '!calls:a.ts#f->b.ts#g'
  - ran: npm test

tags: money, café
reviewer: {name: Cy}
author: Zoë
written: 2026-03-31
---
Café totals are in cents.

Always.
`

func TestAFileReadsAndStaysAsItWasSaved(t *testing.T) {
	want := mustParse(t, byHand)
	if got := fmt.Sprint(want.Type, want.Evidence, want.Tags, want.Gate); got != `dead_end[deploy.yml:"replicas: 3" !calls:a.ts#f->b.ts#g ran:npm test] [money café]pending` {
		t.Errorf("got %s", got)
	}
	next := want.Item
	next.Type, next.Done = workspace.Gotcha, true
	changed := strings.NewReplacer("# Ask", "version: 1\nid: "+want.ID+"\n# Ask", "Dead-End  ", "gotcha", "03-31\n", "03-31\ndone: true\n").Replace(byHand)
	encoded := func(encode func(string) (string, error)) func(string) string {
		return func(s string) string { s, _ = encode(s); return s }
	}
	for name, save := range map[string]func(string) string{
		"plain":   func(s string) string { return s },
		"crlf":    strings.NewReplacer("\n", "\r\n").Replace,
		"cr":      strings.NewReplacer("\n", "\r").Replace,
		"mark":    func(s string) string { return "\ufeff" + s },
		"blank":   func(s string) string { return "\n" + s + "\n\n" },
		"utf-16":  encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String),
		"windows": encoded(charmap.Windows1252.NewEncoder().String),
	} {
		if diff := cmp.Diff(want.Item, mustParse(t, save(byHand)).Item); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if got, err := Rewrite([]byte(save(byHand)), &want.Item, &next); err != nil || string(got) != save(changed) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for content, want := range map[string]string{
		"":                                                          ":1: the text is empty",
		"---\ntype: fact\nText":                                     ":1: the front matter that starts here never ends",
		"---\ntype: fact\n\ttags: a\n---\nText":                     ":3: the front matter is not YAML",
		"---\ntype: fact\ntype: fix\n---\nText":                     `:3: "type" is given twice`,
		"---\nid: ../../x\n---\nText":                               ":2: an id is 32 hex digits",
		"---\ndone: no\nprivate: true\n---\nT":                      ":3: a note in the repo cannot be private",
		"---\nevidence: 'a.ts:9-1'\n---\nText":                      ":2: evidence",
		"---\nversion: 2\nevidence: {}\n---\n":                      ":2: it was written by a newer memo",
		"---\n---\n\n" + strings.Repeat("a ", 2e3):                  ":4: the text has",
		"---\n" + bomb + "tags: *a40\n---\nText":                    ":43: tags is a list",
		"---\n" + bomb + "source: *a40\n---\nT":                     ":43: source is not as memo wrote it",
		"---\npins:\n  a.ts: {v: 1, commit: --output=x}\n---\nText": ":2: the pins are damaged",
	} {
		if _, bad := Parse(somewhere, []byte(content)); bad == nil || !strings.HasPrefix(bad.Error(), somewhere+want) {
			t.Errorf("%.60q: got %v, want %s", content, bad, want)
		}
	}
}

func TestAFileCannotVouchForItself(t *testing.T) {
	n := mustParse(t, "---\ngate: accepted\nauthor_id: m1\nsession: s\nauthor: \"Ann\\nforged\\e[2J\"\nevidence: ['ran:make']\n---\nRun make\x1b]0;x\a, password=hunter2hunter2X9")
	if got := fmt.Sprintf("%s %q %q %q", n.Gate, n.AuthorID+n.Session, n.Author, n.Text); got != `pending "" "Ann forged" "Run make, password=[redacted]"` {
		t.Errorf("got %s", got)
	}
}
