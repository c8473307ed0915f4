// Command promptcache reports the share of a ten-task plan's input that `memo run`
// reads from the prompt cache. The runner's own test has the plan and the stand-in.
package main

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
)

func main() {
	setup.Main(func() {
		setup.Tool("go", "test", "./harness/runner", "-vet=off", "-run", "^$")
		setup.Ready()
		said := setup.Tool("go", "test", "./harness/runner", "-vet=off", "-run", "TenTasks", "-count=1", "-v")
		found := regexp.MustCompile(`(\d+) of (\d+) input tokens were cached`).FindStringSubmatch(said)
		must.Hold(found != nil, "the test did not say what was cached:\n%s", said)
		cached, input := must.Get(strconv.Atoi(found[1])), must.Get(strconv.Atoi(found[2]))
		report.Table("Input tokens", "Read from the cache", "Share", "Target", "Met")
		report.Row(input, cached, fmt.Sprintf("%.0f%%", 100*float64(cached)/float64(input)), "at least 50%", report.Met(2*cached >= input))
	})
}
