package main

import (
	"fmt"
	"os/exec"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// promptScale times the prompt hook at two sizes, where every note has the prompt's words
// and is stale.
func promptScale() {
	const most, growth = 10, 2 // empty programs, and times as many at ten times the notes
	notes := setup.Size(20_000, 1000)
	var box *sandbox.Box
	var trials []*sandbox.Trial
	for _, n := range []int{notes / 10, notes} {
		box = wired()
		defer box.Remove()
		box.StaleNotes(n)
		trials = append(trials,
			promptTrial(box, "No note stands out", "Why "+sandbox.StaleWords+"?", ""),
			promptTrial(box, "Three do, and come with their diffs", "Why "+sandbox.StaleWords+" after a quarterly rollover?", "rollover"))
	}
	y := race(box, trials...)
	report.Table("Empty programs added, wall / CPU", report.Count(notes/10)+" notes", report.Count(notes)+" notes",
		fmt.Sprint("At most ", most), "Ratio", fmt.Sprintf("At most %d×", growth))
	for i, few := range trials[:len(trials)/2] {
		fewWall, fewCPU := y.added(few)
		wall, cpu := y.added(trials[len(trials)/2+i])
		report.Row(few.Name, fmt.Sprintf("%.1f / %.1f", fewWall, fewCPU), fmt.Sprintf("%.1f / %.1f", wall, cpu), report.MetBy(wall <= most, cpu <= most),
			report.Times(wall/fewWall)+" / "+report.Times(cpu/fewCPU), report.MetBy(wall <= growth*fewWall, cpu <= growth*fewCPU))
	}
}

// promptTrial makes each run the first prompt of a session that has started.
func promptTrial(box *sandbox.Box, name, prompt, want string) *sandbox.Trial {
	runs := 0
	return &sandbox.Trial{Name: name, Want: want, Next: func() *exec.Cmd {
		runs++
		session := fmt.Sprint(len(prompt), "-", runs)
		box.Run(must.JSON(object{"session_id": session}), "memo", "hook", "PreToolUse")
		return box.Command(must.JSON(object{"session_id": session, "prompt": prompt}), "memo", "hook", "UserPromptSubmit")
	}}
}
