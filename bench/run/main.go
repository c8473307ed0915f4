// Command run measures memo, and writes the results into docs/benchmarks.md and the
// README. From the repo's root:
//
//	go run ./bench/run -prepare [SECTION...]   fetch corpora and peers, and compile
//	go run ./bench/run [SECTION...]            measure; with no section, all of them
//
// A section that fails stops no other. The exit status is 1 if any did.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// lanes is how many untimed sections run at once.
const lanes = 2

type runner struct {
	cache, memo    string
	prepare, quick bool
	provenance     string

	mu     sync.Mutex // guards the pages and failed
	failed []string
}

func main() {
	log.SetFlags(log.Ltime)
	var r runner
	flag.StringVar(&r.cache, "cache", setup.DefaultCache(), "keep corpora, peers, binaries and each section's output in this `folder`")
	flag.StringVar(&r.memo, "memo", "", "measure this `binary`, and not the checkout; the pages are left alone")
	flag.BoolVar(&r.prepare, "prepare", false, "fetch the inputs and compile, and measure nothing")
	flag.BoolVar(&r.quick, "quick", false, "use small inputs, only to see that each section works; the pages are left alone")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := must.Try(func() { r.run(ctx, flag.Args()) })
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (r *runner) run(ctx context.Context, names []string) {
	chosen := must.Get(choose(names))
	r.build(chosen)
	// The old tables go first, so that none looks fresh if the run is cut short.
	for _, s := range chosen {
		r.publish(s, "**Not measured:** the run ended before this section did.")
	}
	free := semaphore.NewWeighted(lanes)
	var running sync.WaitGroup
	for _, s := range chosen {
		needs := int64(1)
		if s.alone || r.prepare { // sections share inputs, so they prepare one by one
			needs = lanes
		}
		if free.Acquire(ctx, needs) == nil {
			running.Go(func() {
				defer free.Release(needs)
				r.section(ctx, s)
			})
		}
	}
	running.Wait()
	must.Hold(len(r.failed) == 0, "these failed: %s", strings.Join(r.failed, " "))
	must.Do(ctx.Err())
}

func (r *runner) binary(program string) string { return filepath.Join(r.cache, "bin", program) }

// build compiles all before anything is timed. A benchmark that does not compile is
// left without a binary, so that its sections fail alone.
func (r *runner) build(chosen []section) {
	_, err := os.Stat(benchmarksPage)
	must.Hold(err == nil, "run this from the repo's root: %v", err)
	r.cache = must.Get(filepath.Abs(r.cache))
	must.Do(os.MkdirAll(filepath.Join(r.cache, "results"), 0o755))
	log.Println("compiling")
	if r.memo == "" {
		setup.Tool("go", "build", "-o", r.binary("memo"), "./cmd/memo")
	}
	var programs []string
	for _, s := range chosen {
		if slices.Contains(programs, s.program) {
			continue
		}
		programs = append(programs, s.program)
		if _, err := process.Output(exec.Command("go", "build", "-ldflags=-s", "-o", r.binary(s.program), "./bench/"+s.program)); err != nil {
			log.Println(err)
			_ = os.Remove(r.binary(s.program)) // there may be no old one
		}
	}
	r.provenance = provenance()
}

func (r *runner) section(ctx context.Context, s section) {
	log.Println("starting", s.name)
	start, stem := time.Now(), filepath.Join(r.cache, "results", s.name)
	output, err := r.execute(ctx, s, stem+".log")
	text := output + "\n\n" + r.provenance
	if err != nil {
		text = "**Not measured:** the benchmark failed. " + r.provenance
	}
	if !r.prepare {
		err = errors.Join(err, os.WriteFile(stem+".md", []byte(output+"\n"), 0o600), must.Try(func() { r.publish(s, text) }))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.failed = append(r.failed, s.name)
		said, _ := os.ReadFile(stem + ".log")
		log.Printf("FAILED %s: %v\n%s", s.name, err, said[max(0, len(said)-2000):])
		return
	}
	log.Printf("finished %s in %v", s.name, time.Since(start).Round(time.Second))
	for line := range strings.Lines(output) {
		if strings.Contains(line, "| **") {
			log.Print("  misses a target: ", line)
		}
	}
}

// execute runs a section's program, whose temporary files are kept only if it fails.
func (r *runner) execute(ctx context.Context, s section, logPath string) (string, error) {
	logFile, err := os.Create(logPath)
	if err != nil {
		return "", err
	}
	defer logFile.Close()
	tmp, err := os.MkdirTemp("", "memo-run")
	if err != nil {
		return "", err
	}
	if err := os.Chmod(tmp, 0o711); err != nil { // PostgreSQL may run as another user
		return "", err
	}
	if !r.prepare {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, s.limit)
		defer cancel()
	}
	args := []string{"-cache", r.cache, "-memo", r.memo, fmt.Sprint("-prepare=", r.prepare), fmt.Sprint("-quick=", r.quick)}
	cmd := exec.CommandContext(ctx, r.binary(s.program), append(args, strings.Fields(s.part)...)...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), "TMPDIR="+tmp), logFile, 20*time.Second
	defer process.Group(cmd)()
	output, err := cmd.Output()
	if err = errors.Join(err, ctx.Err()); err == nil {
		_ = os.RemoveAll(tmp) // the results stand all the same
	}
	return strings.TrimSpace(string(output)), err
}

// publish replaces a section's results in the pages, if this run is one that counts.
func (r *runner) publish(s section, text string) {
	if r.prepare || r.quick || r.memo != "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	updatePages(s.name, text)
}
