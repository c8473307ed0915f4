// Command drift scores memo lint on real instruction files whose dead references are
// labelled, beside a peer's recorded findings, and times it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

var (
	driftDir  = flag.String("drift", "", "read the labelled repos from this `folder` (default: the cache's drift/)")
	clonesDir = flag.String("clones", "", "find each repo by its name in this `folder` (default: the cache's clones/)")
	verbose   = flag.Bool("v", false, "list each miss and false alarm")
)

// lintJSON succeeds when lint has findings too.
const lintJSON = `memo lint --json || [ $? = 1 ]`

type line struct {
	File string
	Line int
}

// A repo has its labels, and what each tool found.
type repo struct {
	Repo, Commit       string
	Files              []string
	Dead, Unsure, Peer []line

	found, shallow []line
	size           int // its commits
}

func main() { setup.Main(run) }

func run() {
	dir := setup.Folder(*driftDir, "drift")
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	must.Hold(len(files) > 0, "%s has no *.json; docs/benchmarks.md says what to put there", dir)
	setup.Ready()
	var repos []repo
	for _, file := range setup.Size(files, files[:1]) {
		var r repo
		must.Do(json.Unmarshal(must.Get(os.ReadFile(file)), &r))
		r.measure()
		repos = append(repos, r)
	}
	printScores(repos)
	printTimes(slices.MaxFunc(repos, func(a, b repo) int { return a.size - b.size }))
}

// checkOut borrows the clone's objects, which works if old large files are missing.
func (r *repo) checkOut() *sandbox.Box {
	box := sandbox.New("")
	must.Do(os.RemoveAll(filepath.Join(box.Repo, ".git")))
	box.Git("clone", "-q", "--shared", "--no-checkout", filepath.Join(setup.Folder(*clonesDir, "clones"), path.Base(r.Repo)), ".")
	box.CheckOut(r.Commit)
	return box
}

func (r *repo) measure() {
	box := r.checkOut()
	defer box.Remove()
	r.size = len(strings.Fields(box.Git("rev-list", "HEAD")))
	must.Do(json.Unmarshal([]byte(box.Run("", "sh", "-c", lintJSON)), &r.found))
	box.Write(".git/shallow", r.Commit+"\n") // as in a clone of depth 1
	must.Do(json.Unmarshal([]byte(box.Run("", "sh", "-c", lintJSON)), &r.shallow))
}

type score struct{ right, flagged, dead int }

func set(lines []line) map[line]bool {
	all := map[line]bool{}
	for _, l := range lines {
		all[l] = true
	}
	return all
}

// scoreOf counts lines. It leaves out those that are only unsure, and files that nobody labelled.
func scoreOf(repos []repo, findings func(repo) []line) (s score) {
	for _, r := range repos {
		dead := set(r.Dead)
		s.dead += len(dead)
		for l := range set(findings(r)) {
			switch {
			case dead[l]:
				s.right++
				s.flagged++
			case slices.Contains(r.Files, l.File) && !slices.Contains(r.Unsure, l):
				s.flagged++
			}
		}
	}
	return s
}

func share(part, whole int) string {
	if whole == 0 {
		return "none"
	}
	return fmt.Sprintf("%.0f%% (%s)", 100*float64(part)/float64(whole), report.OutOf(part, whole))
}

func (s score) precision() string { return share(s.right, s.flagged) }
func (s score) recall() string    { return share(s.right, s.dead) }

func printScores(repos []repo) {
	most := slices.MaxFunc(repos, func(a, b repo) int { return len(a.Dead) - len(b.Dead) })
	others := slices.DeleteFunc(slices.Clone(repos), func(r repo) bool { return r.Repo == most.Repo })
	report.Table(fmt.Sprintf("Lines of %d repos", len(repos)), "memo", "memo, in a clone of depth 1", "ctxlint", "Target", "Met")
	var headline [2]score
	for _, part := range []struct {
		title  string
		repos  []repo
		recall int
	}{{"", repos, 70}, {", without " + most.Repo, others, 55}} {
		if len(part.repos) == 0 {
			continue
		}
		memo := scoreOf(part.repos, func(r repo) []line { return r.found })
		shallow := scoreOf(part.repos, func(r repo) []line { return r.shallow })
		peer := scoreOf(part.repos, func(r repo) []line { return r.Peer })
		report.Row("Precision"+part.title, memo.precision(), shallow.precision(), peer.precision(), "at least 90%", report.Met(memo.right > 0 && 10*memo.right >= 9*memo.flagged))
		report.Row("Recall"+part.title, memo.recall(), shallow.recall(), peer.recall(), fmt.Sprintf("at least %d%%", part.recall), report.Met(memo.right > 0 && 100*memo.right >= part.recall*memo.dead))
		if part.title == "" {
			headline = [2]score{memo, peer}
		}
	}
	report.Headline("Dead lines of instruction files that `memo lint` finds (model-labelled; the rules were tuned on them)",
		fmt.Sprintf("%s, with %d false alarms", report.OutOf(headline[0].right, headline[0].dead), headline[0].flagged-headline[0].right),
		fmt.Sprintf("%d, with %d false alarms, by ctxlint", headline[1].right, headline[1].flagged-headline[1].right))
	if *verbose {
		for _, r := range repos {
			r.explain()
		}
	}
}

func (r *repo) explain() {
	for l := range set(r.Dead) {
		if !slices.Contains(r.found, l) {
			fmt.Fprintf(os.Stderr, "missed: %s %s:%d\n", r.Repo, l.File, l.Line)
		}
	}
	for l := range set(slices.Concat(r.found, r.shallow)) {
		if slices.Contains(r.Files, l.File) && !slices.Contains(r.Dead, l) && !slices.Contains(r.Unsure, l) {
			fmt.Fprintf(os.Stderr, "false alarm: %s %s:%d\n", r.Repo, l.File, l.Line)
		}
	}
}

func printTimes(largest repo) {
	box := largest.checkOut().Settle()
	defer box.Remove()
	lint := box.Trial("lint", "sh", "-c", lintJSON)
	log := box.Trial("log", "git", "log", "--name-status")
	// With no instruction file to check, init does none of lint's work.
	bare := largest.checkOut()
	defer bare.Remove()
	bare.Git(append([]string{"rm", "-q", "--"}, largest.Files...)...)
	bare.Git("commit", "-qm", "Remove the instructions")
	bare.Settle()
	cold := func(box *sandbox.Box) *sandbox.Trial {
		return &sandbox.Trial{Name: "init", Next: func() *exec.Cmd {
			box.Memo("worker")
			box.Forget()
			return box.Command("", "memo", "init", "--local")
		}}
	}
	plainInit, lintingInit := cold(bare), cold(box)
	sandbox.Race(setup.Size(5, 1), lint, log, plainInit, lintingInit)
	report.Table(fmt.Sprintf("%s, %s commits", largest.Repo, report.Count(largest.size)), "Wall, ms", "CPU, ms", "Target", "Met")
	report.Row("`memo lint`, with no index", lint.Wall, lint.CPU, "at most the next two together", report.MetBy(lint.Wall <= plainInit.Wall+log.Wall, lint.CPU <= plainInit.CPU+log.CPU))
	report.Row("`git log --name-status`", log.Wall, log.CPU, "", "")
	report.Row("A cold `memo init`, without the instruction files", plainInit.Wall, plainInit.CPU, "", "")
	report.Row("A cold `memo init`, which checks them", lintingInit.Wall, lintingInit.CPU, "", "")
}
