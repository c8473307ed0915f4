package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

func startUp() {
	setup.Ready()
	box := sandbox.New("")
	defer box.Remove()
	y := race(box)
	report.Table("Medians", "Wall ms", "CPU ms")
	for _, t := range []*sandbox.Trial{y.empty, y.version} {
		report.Row(t.Name, t.Wall, t.CPU)
	}

	inits := initTimes(box)
	module := setup.Tool("go", "list", "-m")
	var all, own time.Duration
	var ownCount int
	for pkg, took := range inits {
		if all += took; pkg == "main" || strings.HasPrefix(pkg, module+"/") {
			own, ownCount = own+took, ownCount+1
		}
	}
	millis := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	report.Table("Before `main`", "Wall ms")
	report.Row(fmt.Sprintf("All %d packages that run anything", len(inits)), millis(all))
	report.Row(fmt.Sprintf("memo's own: %d", ownCount), millis(own))
	slowest := slices.SortedFunc(maps.Keys(inits), func(a, b string) int { return cmp.Compare(inits[b], inits[a]) })
	for _, pkg := range slowest[:min(len(slowest), 3)] {
		report.Row("`"+pkg+"`", millis(inits[pkg]))
	}
	report.Say("The binary is %s, as `go build` leaves it.", report.Megabytes(must.Get(os.Stat(setup.Memo)).Size()))
}

// initTimes returns each package's median, by the runtime's own trace.
func initTimes(box *sandbox.Box) map[string]time.Duration {
	line := regexp.MustCompile(`(?m)^init (\S+) @\S+ ms, (\S+) ms clock`)
	times := map[string][]time.Duration{}
	for range setup.Size(*runs, 1) {
		cmd := box.Command("", "memo", "--version")
		cmd.Env = append(cmd.Env, "GODEBUG=inittrace=1")
		for _, found := range line.FindAllStringSubmatch(string(must.Get(cmd.CombinedOutput())), -1) {
			times[found[1]] = append(times[found[1]], must.Get(time.ParseDuration(found[2]+"ms")))
		}
	}
	must.Hold(len(times) > 0, "the runtime traced no init")
	medians := map[string]time.Duration{}
	for pkg, each := range times {
		medians[pkg] = report.Median(each)
	}
	return medians
}
