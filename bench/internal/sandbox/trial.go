package sandbox

import (
	"os/exec"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
)

// A Trial is a command to be timed many times.
type Trial struct {
	Name string
	Next func() *exec.Cmd // prepares a run
	Want string           // in its output
	More int              // further runs that count as one

	Wall, CPU time.Duration // the medians, which Race sets
}

// Trial returns one that needs no preparing.
func (b *Box) Trial(name, program string, args ...string) *Trial {
	return &Trial{Name: name, Next: func() *exec.Cmd { return b.Command("", program, args...) }}
}

// Race runs the trials in turn, so that noise falls on all of them.
func Race(runs int, trials ...*Trial) {
	wall, cpu := make([][]time.Duration, len(trials)), make([][]time.Duration, len(trials))
	for range runs {
		for i, t := range trials {
			cost := t.run()
			wall[i], cpu[i] = append(wall[i], cost.Wall), append(cpu[i], cost.CPU)
		}
	}
	for i, t := range trials {
		t.Wall, t.CPU = report.Median(wall[i]), report.Median(cpu[i])
	}
}

func (t *Trial) run() (sum process.Cost) {
	for range 1 + t.More {
		out, cost, err := process.Measure(t.Next())
		must.Do(err)
		must.Hold(strings.Contains(out, t.Want), "%s: want %q in %q", t.Name, t.Want, out)
		sum.Wall, sum.CPU = sum.Wall+cost.Wall, sum.CPU+cost.CPU
	}
	return sum
}
