package main

import (
	"fmt"
	"time"

	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// questions has one of each kind, with a part of its answer. A name is in every
// copy of big, so some are asked by path.
func questions(root string) [][2]string {
	return [][2]string{
		{"useListController", "useListController"},
		{root + "/rxjs/src/internal/Observable.ts#Observable.subscribe", "subscribe"},
		{root + "/zod/src/v4/core/parse.ts", "safeParse"},
		{"refresh the auth tokens when they expire", "oken"},
		{"what does a change to " + root + "/rxjs/src/internal/util/lift.ts#operate affect", "operate"},
		{"how does " + root + "/rxjs/src/internal/operators/mergeMap.ts#mergeMap reach innerFrom", "innerFrom"},
		{"scratchHelper", "scratch.ts"},
	}
}

// size is one of the two corpora that are compared, and what it has cost so far.
type size struct {
	*sandbox.Box
	root   string // of the packages
	files  int
	server *server

	init, command, warm, edited process.Cost
	serverMemory                int64
}

// sizes are big, and ten copies of it.
type sizes [2]*size

func scale() {
	big, tenTimes := setup.Corpus("big"), tenTimesBig()
	setup.Ready()
	small := &size{Box: sandbox.New(big), root: "packages"}
	defer small.Remove()
	large := &size{Box: sandbox.New(setup.Size(tenTimes, big)), root: setup.Size("copy3", "packages")}
	defer large.Remove()
	both := sizes{small, large}
	for _, s := range both {
		s.Settle()
	}
	both.timeInit()
	both.timeCommand()
	both.timeServer()

	growth := float64(large.files) / float64(small.files)
	memory := func(row string, small, large int64) {
		ratio := float64(large) / float64(small)
		report.Row(row, report.Megabytes(large), "big: "+report.Megabytes(small), report.Times(ratio), fmt.Sprintf("at most %.3g×", growth), report.Met(ratio <= growth))
	}
	startTable()
	atMost("Cold `init` of "+report.Count(large.files)+" files", large.init, "big", small.init, growth)
	memory("Peak memory of `init`", small.init.Memory, large.init.Memory)
	atMost("`memo retrieve`, a new process", large.command, "big", small.command, growth)
	memory("Peak memory of the MCP server", small.serverMemory, large.serverMemory)
	atMost("Warm `memo_retrieve`", large.warm, "big", small.warm, 3)
	atMost("`memo_retrieve` just after an edit", large.edited, "big", small.edited, 0)
	report.Headline("A warm `memo_retrieve` in "+report.Count(large.files)+" files", large.warm.String(), small.warm.String()+" in "+report.Count(small.files))
}

// equalWork runs a command once on the large corpus, amid ten runs on the small,
// and gives each one's mean. The best of short runs would find a quiet moment that
// a long run cannot.
func (both sizes) equalWork(run func(*sandbox.Box) process.Cost) (means [2]process.Cost) {
	smallRuns := setup.Size(copies, 1)
	runs := [2]time.Duration{time.Duration(smallRuns), 1}
	for turn := range smallRuns + 1 {
		i := 0
		if turn == smallRuns/2 {
			i = 1
		}
		c, mean := run(both[i].Box), &means[i]
		*mean = process.Cost{Wall: mean.Wall + c.Wall/runs[i], CPU: mean.CPU + c.CPU/runs[i], Memory: max(mean.Memory, c.Memory)}
	}
	return means
}

// timeInit has one round, which is long enough to even out noise.
func (both sizes) timeInit() {
	for i, mean := range both.equalWork((*sandbox.Box).InitAfresh) {
		var done synced
		both[i].Decode(&done, "sync")
		both[i].init, both[i].files = mean, done.Files
	}
}

// timeCommand also leaves an untracked file, which every later answer must count.
func (both sizes) timeCommand() {
	retrieve := func(box *sandbox.Box) process.Cost { return box.Memo("retrieve", "useListController") }
	for _, s := range both {
		s.Write("scratch.ts", function("scratchHelper"))
		retrieve(s.Box) // fills the local cache
	}
	for range *rounds {
		for i, mean := range both.equalWork(retrieve) {
			both[i].command.Best(mean)
		}
	}
}

func (both sizes) timeServer() {
	for _, s := range both {
		s.server = startServer(s.Box)
		defer func() { s.serverMemory = s.server.stop() }()
	}
	count := len(questions(""))
	for i := range count {
		var best [2]process.Cost
		for range 10 * *rounds {
			for j, s := range both {
				q := questions(s.root)[i]
				best[j].Best(s.server.retrieve(q[0], q[1]))
			}
		}
		for j, s := range both {
			s.warm.Wall += best[j].Wall / time.Duration(count)
		}
	}
	for round := range *rounds {
		for _, s := range both {
			name, file := fmt.Sprint("justAdded", round), s.root+"/effect/"+editedFile
			s.Write(file, s.Read(file)+function(name))
			s.edited.Best(s.server.retrieve(name, file+"#"+name))
		}
	}
}
