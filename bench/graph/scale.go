package main

import (
	"fmt"
	"time"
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
	user
	root   string // of the packages
	files  int
	server *server

	init, command, warm, edited cost
	serverMemory                int64
}

// scale compares big with ten copies of it, in turns.
func (b *bench) scale(t *table) (err error) {
	small, large := &size{root: "packages"}, &size{root: "copy3"}
	sizes := []*size{small, large}
	if small.user, err = b.clone("big"); err != nil {
		return err
	}
	if large.user, err = b.clone(tenTimesBig); err != nil {
		return err
	}
	for _, step := range []func([]*size) error{b.scaleInit, b.scaleCommand, b.scaleServer} {
		if err := step(sizes); err != nil {
			return err
		}
	}
	growth := float64(large.files) / float64(small.files)
	memory := func(row string, small, large int64) {
		ratio := float64(large) / float64(small)
		t.add(row, megabytes(large), "big: "+megabytes(small), showRatios(ratio, 0), fmt.Sprintf("at most %.3g×", growth), yesOrNo(ratio <= growth))
	}
	t.atMost(fmt.Sprintf("Ten times big (%d files): cold `init`", large.files), large.init, "big", small.init, growth)
	memory("Ten times big: peak memory of `init`", small.init.memory, large.init.memory)
	t.atMost("Ten times big: `memo retrieve`, a new process", large.command, "big", small.command, growth)
	memory("Ten times big: peak memory of the MCP server", small.serverMemory, large.serverMemory)
	t.atMost("Ten times big: warm `memo_retrieve`", large.warm, "big", small.warm, 3)
	t.atMost("Ten times big: `memo_retrieve` just after an edit", large.edited, "big", small.edited, 0)
	return nil
}

// equalWork runs a command once on the large corpus, amid ten runs on the small,
// and gives each one's mean. The best of short runs would find a quiet moment that
// a long run cannot.
func equalWork(sizes []*size, run func(*size) (cost, error)) (means [2]cost, err error) {
	runs := [2]time.Duration{copies, 1}
	for turn := range copies + 1 {
		i := 0
		if turn == copies/2 {
			i = 1
		}
		c, err := run(sizes[i])
		if err != nil {
			return means, err
		}
		means[i] = cost{means[i].wall + c.wall/runs[i], means[i].cpu + c.cpu/runs[i], max(means[i].memory, c.memory)}
	}
	return means, nil
}

// scaleInit has one round, which is long enough to even out noise.
func (b *bench) scaleInit(sizes []*size) error {
	means, err := equalWork(sizes, func(s *size) (c cost, err error) {
		s.user, c, err = b.initAfresh(s.user)
		return c, err
	})
	for i := 0; err == nil && i < len(sizes); i++ {
		var done synced
		_, err = sizes[i].decode(&done, b.memo, "sync", "--json")
		sizes[i].init, sizes[i].files = means[i], done.Files
	}
	return err
}

// scaleCommand also leaves an untracked file, which every later answer must count.
func (b *bench) scaleCommand(sizes []*size) error {
	retrieve := func(s *size) (cost, error) { return s.run(b.memo, "retrieve", "useListController") }
	for _, s := range sizes {
		if err := s.addFunction("scratch.ts", "scratchHelper"); err != nil {
			return err
		}
		if _, err := retrieve(s); err != nil { // fills the local cache
			return err
		}
	}
	for range b.rounds {
		means, err := equalWork(sizes, retrieve)
		if err != nil {
			return err
		}
		for i, s := range sizes {
			s.command.best(means[i])
		}
	}
	return nil
}

func (b *bench) scaleServer(sizes []*size) (err error) {
	for _, s := range sizes {
		if s.server, err = b.startServer(s.user); err != nil {
			return err
		}
		defer func() { s.serverMemory = s.server.stop() }()
	}
	count := len(questions(""))
	for i := range count {
		best := make([]cost, len(sizes))
		for range 10 * b.rounds {
			for j, s := range sizes {
				q := questions(s.root)[i]
				c, err := s.server.retrieve(q[0], q[1])
				if err != nil {
					return err
				}
				best[j].best(c)
			}
		}
		for j, s := range sizes {
			s.warm.wall += best[j].wall / time.Duration(count)
		}
	}
	return b.scaleEdits(sizes)
}

func (b *bench) scaleEdits(sizes []*size) error {
	for round := range b.rounds {
		for _, s := range sizes {
			name, file := fmt.Sprint("justAdded", round), s.root+"/effect/"+editedFile
			if err := s.addFunction(file, name); err != nil {
				return err
			}
			c, err := s.server.retrieve(name, file+"#"+name)
			if err != nil {
				return err
			}
			s.edited.best(c)
		}
	}
	return nil
}
