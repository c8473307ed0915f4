package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

var noteFiles = flag.Int("files", 5000, "note files at the smaller size of in-repo")

const (
	notesFolder = ".agents/memo"
	task        = "unsubscribe the inner subscriber of an Observable on error"
)

// twins are two clones with the same notes: on the embedded gateway, and in files.
type twins struct{ stored, filed *sandbox.Box }

func inRepo() {
	const times = 10
	t := twins{wired(), wired("--in-repo")}
	defer t.stored.Remove()
	defer t.filed.Remove()
	n := setup.Size(*noteFiles, 300)
	notes := makeNotes(t.stored, n)
	t.both(func(box *sandbox.Box) { box.Note(notes) })
	t.compare(n, setup.Size(*runs/2, 1))
	if setup.Quick {
		return
	}
	t.both(func(box *sandbox.Box) {
		if box == t.filed {
			repeatFiles(box, times)
		} else {
			repeatNotes(box, notes[1:], times)
		}
	})
	t.compare(n*times, max(*runs/6, 1))
}

// both changes the clones at the same time, and commits.
func (t twins) both(change func(*sandbox.Box)) {
	var changing errgroup.Group
	for _, box := range []*sandbox.Box{t.stored, t.filed} {
		changing.Go(func() error {
			return must.Try(func() {
				change(box)
				box.Git("add", "-A")
				box.Git("commit", "--allow-empty", "-qm", "Keep the notes")
			})
		})
	}
	must.Do(changing.Wait())
}

func repeated(text string, time int) string {
	return fmt.Sprint(strings.TrimSpace(text), " take ", time)
}

func repeatNotes(box *sandbox.Box, notes []sandbox.Note, times int) {
	var more []sandbox.Note
	for time := 1; time < times; time++ {
		for _, note := range notes {
			note.Text = repeated(note.Text, time)
			more = append(more, note)
		}
	}
	box.Note(more)
}

// repeatFiles is repeatNotes by copying, since proving each note again would take minutes.
func repeatFiles(box *sandbox.Box, times int) {
	idLine := regexp.MustCompile(`(?m)^id: .*$`)
	for _, path := range strings.Fields(box.Git("ls-files", notesFolder+"/[0-9]*")) {
		content := box.Read(path)
		for time := 1; time < times; time++ {
			id := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, path, time)))
			name := path[:strings.LastIndex(path, "-")+1] + id[:8] + ".md"
			box.Write(name, repeated(idLine.ReplaceAllString(content, `id: "`+id+`"`), time)+"\n")
		}
	}
}

func (t twins) compare(n, runs int) {
	for _, box := range []*sandbox.Box{t.stored, t.filed} {
		box.Git("update-ref", "refs/remotes/origin/HEAD", "HEAD") // as if pushed
	}
	for _, file := range must.Get(filepath.Glob(filepath.Join(t.filed.Home, ".memo/copies/*.files.db*"))) {
		must.Do(os.Remove(file))
	}
	t.filed.Settle()
	first := t.filed.Memo("context", task)
	var status struct{ Files, Items int }
	t.filed.Decode(&status, "status")
	files := status.Files
	t.stored.Decode(&status, "status")
	must.Hold(files == status.Items, "%d files were read, and the gateway has %d notes", files, status.Items)

	t.compareLenses(n, runs)
	t.compareHooks(runs)

	other := filepath.Join(t.filed.Dir, fmt.Sprint("worktree", n))
	t.filed.Git("worktree", "add", "-q", "--detach", other)
	next := t.filed.Memo("-C", other, "context", task)
	report.Table("The first lens, ms", "Wall", "CPU")
	report.Row("In a new clone, which parses every file", first.Wall, first.CPU)
	report.Row("In another work tree of that clone", next.Wall, next.CPU)
}

func (t twins) compareLenses(n, runs int) {
	const target, switched = 1.5, 10
	lenses := func(name string, args ...string) []*sandbox.Trial {
		return []*sandbox.Trial{t.stored.Trial(name, "memo", args...), t.filed.Trial(name, "memo", args...)}
	}
	pairs := [][]*sandbox.Trial{lenses("With a task", "context", task), lenses("Without", "context")}
	sandbox.Race(runs, slices.Concat(pairs...)...)

	t.both(func(box *sandbox.Box) {
		box.Git("checkout", "-qb", fmt.Sprint("topic", n))
		if box == t.filed {
			for _, path := range strings.Fields(box.Git("ls-files", notesFolder+"/1*"))[:switched] {
				box.Write(path, box.Read(path)+"And more.\n")
			}
		}
	})
	afterSwitch := lenses(fmt.Sprintf("With a task, after a switch that changes %d files", switched))
	for i, box := range []*sandbox.Box{t.stored, t.filed} {
		afterSwitch[i].Next = func() *exec.Cmd {
			box.Git("checkout", "-q", "-")
			return box.Command("", "memo", "context", task)
		}
	}
	sandbox.Race(runs|1, afterSwitch...) // an odd number ends on the first branch
	t.filed.Settle().Memo("context")

	report.Table("`memo context` at "+report.Count(n)+" notes, median CPU ms", "Embedded", "Files", "Ratio", "Target", "Met")
	for i, pair := range append(pairs, afterSwitch) {
		ratio, limit, met := pair[1].CPU.Seconds()/pair[0].CPU.Seconds(), "", ""
		if i < len(pairs) && n <= *noteFiles {
			limit, met = "at most "+report.Times(target), report.Met(ratio <= target)
		}
		report.Row(pair[0].Name, pair[0].CPU, pair[1].CPU, report.Times(ratio), limit, met)
	}
}

func (t twins) compareHooks(runs int) {
	embedded, files := readingHooks(t.stored), readingHooks(t.filed)
	y := raceFor(runs, t.filed, slices.Concat(embedded, files)...)
	report.Table("Hooks, median CPU ms", "Embedded", "Files", "Empty programs added with files, wall / CPU", "Target", "Met")
	for i, hook := range files {
		wall, cpu := y.added(hook)
		report.Row(hook.Name, embedded[i].CPU, hook.CPU, fmt.Sprintf("%.1f / %.1f", wall, cpu), fmt.Sprint("at most ", allowance), report.MetBy(wall <= allowance, cpu <= allowance))
	}
}

// readingHooks are Claude Code's per-tool hooks that read notes. Every dialect reads them alike.
func readingHooks(box *sandbox.Box) []*sandbox.Trial {
	reads := regexp.MustCompile(`^\w+ToolUse\w*: (a file with|an edit|an error)`)
	light, _ := hookTrials(box)
	return slices.DeleteFunc(light, func(t *sandbox.Trial) bool { return !reads.MatchString(t.Name) })
}
