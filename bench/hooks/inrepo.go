package main

import (
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

var noteFiles = flag.Int("files", 5000, "note files at the smaller size of in-repo")

func inRepo() {
	for _, n := range setup.Size([]int{*noteFiles, 10 * *noteFiles}, []int{300}) {
		compareSources(n)
	}
}

// compareSources gives the same notes to the embedded gateway in one clone, and to the
// files of another.
func compareSources(n int) {
	const target, switched = 1.5, 10
	stored, filed := wired(), wired("--in-repo")
	for _, box := range []*sandbox.Box{stored, filed} {
		defer box.Remove()
		writeItems(box, n)
		commitAll(box)
	}
	filed.Git("branch", "before")
	filed.Git("checkout", "-qb", "after")
	for _, path := range strings.Fields(filed.Git("ls-files", ".agents/memo/1*"))[:switched] {
		filed.Write(path, filed.Read(path)+"And more.\n")
	}
	commitAll(filed)

	lenses := func(name string, args ...string) [2]*sandbox.Trial {
		return [2]*sandbox.Trial{stored.Trial(name, "memo", args...), filed.Trial(name, "memo", args...)}
	}
	task := []string{"context", "unsubscribe the inner subscriber of an Observable on error"}
	pairs := [][2]*sandbox.Trial{lenses("With a task", task...), lenses("Without", "context")}
	sandbox.Race(setup.Size(*runs, 1), pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1])

	afterSwitch, next := lenses(fmt.Sprintf("With a task, after a switch that changes %d files", switched), task...), "before"
	afterSwitch[1].Next = func() *exec.Cmd {
		filed.Git("checkout", "-q", next)
		next = "-"
		return filed.Command("", "memo", task...)
	}
	sandbox.Race(setup.Size(*runs, 1), afterSwitch[:]...)

	report.Table("`memo context` at "+report.Count(n)+" notes, median CPU ms", "Embedded", "Files", "Ratio", "Target", "Met")
	for _, pair := range pairs {
		ratio := pair[1].CPU.Seconds() / pair[0].CPU.Seconds()
		report.Row(pair[0].Name, pair[0].CPU, pair[1].CPU, report.Times(ratio), "at most "+report.Times(target), report.Met(ratio <= target))
	}
	report.Row(afterSwitch[0].Name, afterSwitch[0].CPU, afterSwitch[1].CPU, report.Times(afterSwitch[1].CPU.Seconds()/afterSwitch[0].CPU.Seconds()), "", "")
	filed.Git("checkout", "-q", "after")
	filed.Memo("status")
	embedded, files := claudeTrials(stored), claudeTrials(filed)
	y := race(filed, slices.Concat(embedded, files)...)
	report.Table("Hooks, median CPU ms", "Embedded", "Files", "Empty programs added with files, wall / CPU", "Target", "Met")
	for i, t := range files {
		wall, cpu := y.added(t)
		report.Row(t.Name, embedded[i].CPU, t.CPU, fmt.Sprintf("%.1f / %.1f", wall, cpu), fmt.Sprint("at most ", allowance), report.MetBy(wall <= allowance, cpu <= allowance))
	}
	filed.Run("", "sh", "-c", `rm "$HOME"/.memo/copies/*.files.db*`)
	report.Say("The first lens in a work tree, which reads all %s files, took %s of CPU time.", report.Count(n), report.Millis(filed.Memo(task...).CPU))
}

// claudeTrials are the per-tool hooks of one dialect, since all of them read the notes alike.
func claudeTrials(box *sandbox.Box) []*sandbox.Trial {
	light, _ := hookTrials(box)
	return slices.DeleteFunc(light, func(t *sandbox.Trial) bool {
		event, _, _ := strings.Cut(t.Name, ":")
		return !strings.Contains(event, "ToolUse")
	})
}

func commitAll(box *sandbox.Box) {
	box.Git("add", "-A")
	box.Git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "Keep the notes")
}
