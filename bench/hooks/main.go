// Command hooks times whole runs of memo's status line and hooks, interleaved with
// `memo --version` and an empty Go program.
//
//	go build -o /tmp/memo ./cmd/memo && go run ./bench/hooks -memo /tmp/memo -repo RXJS
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/sandbox"
)

// A trial is one row of the table.
type trial struct {
	name      string
	next      func() *exec.Cmd // prepares a run
	want      string           // in its output
	more      int              // further runs that count as one
	cpu, wall []time.Duration
}

func (t *trial) run() {
	var cpu, wall time.Duration
	for range 1 + t.more {
		cmd := t.next()
		start := time.Now()
		out, err := cmd.Output()
		if wall += time.Since(start); err != nil || !strings.Contains(string(out), t.want) {
			log.Fatalf("%s: %v; want %q in %q", t.name, err, t.want, out)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	t.cpu, t.wall = append(t.cpu, cpu), append(t.wall, wall)
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

func main() {
	binary := flag.String("memo", "memo", "the binary to time")
	ccusage := flag.String("ccusage", "", "ccusage's native binary, to read the same 5 MB")
	runs := flag.Int("runs", 101, "runs of each row")
	prompts := flag.Bool("prompts", false, "score what the prompt hook adds, instead of timing")
	repo := flag.String("repo", "", "the RxJS corpus, which bench/graph/corpus builds")
	if flag.Parse(); *repo == "" {
		log.Fatal("give -repo")
	}
	if *prompts {
		scorePrompts(*binary, *repo)
		return
	}
	box := sandbox.New(*binary, *repo)
	defer box.Remove()
	box.Run("", "memo", "init", "--harness", "claude")

	box.Write("../empty.go", "package main\n\nfunc main() {}\n")
	empty := filepath.Join(box.Dir, "empty")
	build := exec.Command("go", "build", "-o", empty, empty+".go")
	build.Stderr = os.Stderr
	sandbox.Check(build.Run())
	trials := slices.Concat([]*trial{
		{name: "an empty Go program", next: func() *exec.Cmd { return box.Command("", empty) }},
		{name: "`memo --version`", next: func() *exec.Cmd { return box.Command("", "memo", "--version") }},
	}, statusLineTrials(box, *ccusage), hookTrials(box))
	for range *runs {
		for _, t := range trials {
			t.run()
		}
	}
	fmt.Println("| | CPU ms | Wall ms | Empty programs added, by CPU | By wall |\n|---|---|---|---|---|")
	for i, t := range trials {
		added := " | "
		if i > 1 && t.more == 0 && !strings.HasPrefix(t.name, "ccusage") {
			added = fmt.Sprintf("%.1f | %.1f", (median(t.cpu)-median(trials[1].cpu))/median(trials[0].cpu), (median(t.wall)-median(trials[1].wall))/median(trials[0].wall))
		}
		fmt.Printf("| %s | %.1f | %.1f | %s |\n", t.name, median(t.cpu), median(t.wall), added)
	}
}
