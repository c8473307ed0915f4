package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/textfmt"
)

// runProgress prints a line for each event and, on a terminal, keeps a last line
// that says what is running.
type runProgress struct {
	stop func()

	mu           sync.Mutex
	live         bool
	start        time.Time
	total, ended int
	running      []string
}

func showProgress(tasks int) *runProgress {
	p := &runProgress{total: tasks, start: time.Now(), live: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"}
	ticker, stopped := time.NewTicker(time.Second), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				p.redraw(func() {})
			case <-stopped:
				return
			}
		}
	}()
	p.stop = func() {
		close(stopped)
		p.redraw(func() { p.live = false })
	}
	return p
}

func (p *runProgress) notice(text string) { p.redraw(func() { warn("%s", text) }) }

func (p *runProgress) event(e runner.Event) {
	p.redraw(func() {
		switch {
		case e.Task == "":
			tell("%s", e.Detail)
		case e.State == runner.Running:
			if !slices.Contains(p.running, e.Task) {
				p.running = append(p.running, e.Task)
			}
			tell("%s: %s", e.Task, cmp.Or(e.Detail, "started"))
		default:
			p.ended++
			p.running = slices.DeleteFunc(p.running, func(id string) bool { return id == e.Task })
			tell("%s: %s (%s)", e.Task, e.State, e.Detail)
		}
	})
}

// redraw takes the last line away while change runs.
func (p *runProgress) redraw(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	if change(); !p.live || len(p.running) == 0 {
		return
	}
	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	line := fmt.Sprintf("[%d/%d, %s] %s", p.ended, p.total, time.Since(p.start).Round(time.Second), strings.Join(p.running, ", "))
	fmt.Fprintf(os.Stderr, "%.*s", cmp.Or(width, 80)-1, textfmt.Visible(line))
}
