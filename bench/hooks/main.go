// Command hooks measures what a harness starts again and again.
//
//	start-up      `memo --version`, the binary's size and its packages' init
//	tools         whole runs of each hook
//	status-line   whole renders, and a first read beside ccusage's
//	prompts       how relevant the notes are that the prompt hook adds
//	prompt-scale  whole runs of the prompt hook, at two sizes
//	in-repo       lenses and hooks with the notes as files, at two sizes
package main

import (
	"flag"
	"fmt"
	"path/filepath"

	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

var runs = flag.Int("runs", 41, "runs of each row")

func main() {
	setup.Parts(map[string]func(){
		"start-up": startUp, "tools": toolHooks, "status-line": statusLine, "prompts": scorePrompts, "prompt-scale": promptScale, "in-repo": inRepo,
	})
}

// wired is a clone of RxJS that has joined.
func wired(flags ...string) *sandbox.Box {
	corpus := setup.Corpus("rxjs")
	setup.Ready()
	box := sandbox.New(corpus)
	box.Memo(append([]string{"init", "--harness", "claude"}, flags...)...)
	return box
}

// allowance is how many empty programs a hook or a render may add to memo's start.
const allowance = 5

// A yardstick is what the other rows of a table are measured by.
type yardstick struct{ empty, version *sandbox.Trial }

// race times the trials in turn with a yardstick, whose rows start the table.
func race(box *sandbox.Box, trials ...*sandbox.Trial) yardstick {
	return raceFor(setup.Size(*runs, 1), box, trials...)
}

func raceFor(runs int, box *sandbox.Box, trials ...*sandbox.Trial) yardstick {
	empty := filepath.Join(box.Dir, "empty")
	box.Write("../empty.go", "package main\n\nfunc main() {}\n")
	setup.Tool("go", "build", "-o", empty, empty+".go")
	y := yardstick{box.Trial("An empty Go program", empty), box.Trial("`memo --version`", "memo", "--version")}
	sandbox.Race(runs, append([]*sandbox.Trial{y.empty, y.version}, trials...)...)
	return y
}

func (y yardstick) startTable() {
	report.Table("Medians", "Wall ms", "CPU ms", "Empty programs added, wall / CPU", "Target", "Met")
	for _, t := range []*sandbox.Trial{y.empty, y.version} {
		report.Row(t.Name, t.Wall, t.CPU, "", "", "")
	}
}

// added is what a trial takes beyond memo's start, in empty programs.
func (y yardstick) added(t *sandbox.Trial) (wall, cpu float64) {
	return float64(t.Wall-y.version.Wall) / float64(y.empty.Wall), float64(t.CPU-y.version.CPU) / float64(y.empty.CPU)
}

func (y yardstick) row(t *sandbox.Trial, limited bool) {
	wall, cpu := y.added(t)
	target, met := "", ""
	if limited {
		target, met = fmt.Sprint("at most ", allowance), report.MetBy(wall <= allowance, cpu <= allowance)
	}
	report.Row(t.Name, t.Wall, t.CPU, fmt.Sprintf("%.1f / %.1f", wall, cpu), target, met)
}
