package main

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/codegraph/lang"
)

const (
	speedNotes = 200
	speedRuns  = 101
)

// timed is a command, and how long each of its runs took.
type timed struct {
	title     string
	args      []string
	home      string // if not the usual
	wall, cpu []time.Duration
}

func (t *timed) run(dir, home string) error {
	home = cmp.Or(t.home, home)
	cmd := exec.Command(t.args[0], t.args[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "MEMO_HOME=" + home}
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", t.title, err, out)
	}
	t.wall = append(t.wall, time.Since(start))
	t.cpu = append(t.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

// measureSpeed times the built binary on notes whose files are unchanged.
func measureSpeed(work, scratch string) (missed []string, err error) {
	source, binary := filepath.Join(work, "big"), filepath.Join(scratch, "memo")
	c, err := openCorpus(source, scratch, "big", source)
	if err != nil {
		return nil, err
	}
	if _, err := output("go", "build", "-o", binary, "./cmd/memo"); err != nil {
		return nil, err
	}
	home, err := noteSample(c)
	if err != nil {
		return nil, err
	}
	// With the cache gone, any file that is parsed leaves a row in the new one.
	if err := os.RemoveAll(filepath.Join(home, "copies")); err != nil {
		return nil, err
	}
	check := &timed{title: fmt.Sprintf("`memo check`, %d notes", speedNotes), args: []string{binary, "check"}}
	status := &timed{title: "`git status`", args: []string{"git", "status"}}
	startUp := &timed{title: "`memo --version`", args: []string{binary, "--version"}}
	empty, err := c.note(nil)
	if err != nil {
		return nil, err
	}
	if err := empty.Close(); err != nil {
		return nil, err
	}
	idle := &timed{title: "`memo check`, no notes", args: check.args, home: empty.home}
	commands := []*timed{check, status, startUp, idle}
	for range speedRuns {
		for _, command := range commands {
			if err := command.run(c.dir, home); err != nil {
				return nil, err
			}
		}
	}
	fmt.Printf("\n| Median of %d | Wall, ms | CPU, ms |\n|---|---|---|\n", speedRuns)
	for _, command := range commands {
		fmt.Printf("| %s | %.1f | %.1f |\n", command.title, median(command.wall), median(command.cpu))
	}
	if median(check.wall) >= median(status.wall)+median(startUp.wall) {
		missed = append(missed, "Time to check")
	}
	parsed, err := cachedParses(home)
	if fmt.Printf("\nFiles parsed: %d\n", parsed); parsed > 0 {
		missed = append(missed, "No parsing")
	}
	return missed, err
}

// sample picks one symbol in each of speedNotes files, so that no two notes share
// the work.
func sample(c *corpus) (ids []string, err error) {
	out, err := c.git("ls-files", "*.ts", "*.tsx")
	if err != nil {
		return nil, err
	}
	files, random := strings.Fields(string(out)), rand.New(rand.NewPCG(1, 1))
	for _, i := range random.Perm(len(files)) {
		content, err := os.ReadFile(filepath.Join(c.dir, files[i]))
		if err != nil {
			return nil, err
		}
		language, _ := lang.For(files[i])
		if symbols, _ := language.Declarations(content); len(symbols) > 0 {
			ids = append(ids, files[i]+"#"+symbols[random.IntN(len(symbols))].Name)
		}
		if len(ids) == speedNotes {
			return ids, nil
		}
	}
	return nil, fmt.Errorf("%s has only %d files with symbols", c.source, len(ids))
}

func noteSample(c *corpus) (home string, err error) {
	ids, err := sample(c)
	if err != nil {
		return "", err
	}
	notes, err := c.note(ids)
	if err != nil {
		return "", err
	}
	if len(notes.refused) > 0 {
		err = fmt.Errorf("memo refused %v", notes.refused)
	}
	// Git reads the whole of a file that is as new as its index, which would flatter memo.
	time.Sleep(time.Second)
	_, refreshErr := c.git("status")
	return notes.home, errors.Join(err, refreshErr, notes.Close())
}

func cachedParses(home string) (rows int, err error) {
	copies, _ := filepath.Glob(filepath.Join(home, "copies", "*.db"))
	if len(copies) != 1 {
		return 0, fmt.Errorf("%s has %d local copies, not one", home, len(copies))
	}
	db, err := sql.Open("sqlite", copies[0])
	if err != nil {
		return 0, err
	}
	err = db.QueryRow(`SELECT count(*) FROM cache`).Scan(&rows)
	return rows, errors.Join(err, db.Close())
}
