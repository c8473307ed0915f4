package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

const (
	chargeSource   = "export function charge(cents: number) {\n  return post(\"/charges\", { cents, currency: \"EUR\" });\n}\n"
	taxSource      = "export function tax(cents: number) {\n  return Math.round(cents * 0.2);\n}\n"
	checkoutSource = "import { tax } from \"./tax\";\n\nexport function checkout(cents: number) {\n  return cents + tax(cents);\n}\n"
)

// bareShop returns a bare remote with some code.
func bareShop(t *testing.T) (url string) {
	seed := gittest.New(t)
	seed.Write("charge.ts", chargeSource)
	seed.Write("tax.ts", taxSource)
	seed.Write("checkout.ts", checkoutSource)
	seed.Write("AGENTS.md", "Payment starts in `checkout.ts`.\n")
	seed.Commit("Start")
	bare := filepath.Join(t.TempDir(), "shop.git")
	seed.Git("clone", "-q", "--bare", ".", bare)
	return "file://" + bare
}

// cloneAs returns a person with a fresh HOME and clone. With no name, git has no identity.
func cloneAs(t *testing.T, name, url string, flags ...string) person {
	p := newPerson(t, t.TempDir())
	p.env = append(p.env, "GIT_CONFIG_NOSYSTEM=1")
	p.git("clone -q " + strings.Join(flags, " ") + " " + url + " .")
	if name != "" {
		p.git("config --global user.name "+name, "config --global user.email "+name+"@example.com")
	}
	return p
}

func (p person) git(commands ...string) string {
	p.t.Helper()
	out := p.sh("git " + strings.Join(commands, " && git "))
	if p.t.Failed() {
		p.t.FailNow()
	}
	return out
}

func (p person) commit() { p.t.Helper(); p.git("add -A", "commit -q --allow-empty -m Change") }

// share commits, takes in what others have pushed, and pushes.
func (p person) share() {
	p.t.Helper()
	p.commit()
	p.git("pull -q --rebase origin main", "push -q origin HEAD:main")
}

func (p person) write(path, content string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, path)), 0o700))
	p.must(os.WriteFile(filepath.Join(p.dir, path), []byte(content), 0o600))
}

// sharedNotes has a line for each shared note, with all that clones must agree on.
func (p person) sharedNotes() string {
	p.t.Helper()
	var lines []string
	for _, r := range decoded[[]workspace.Reading](p, "list", "--limit", "1000") {
		if r.Visibility == workspace.Shared {
			pins, _ := json.Marshal(r.Pins)
			var dispute string
			if r.Dispute != nil {
				dispute = r.Dispute.By + ": " + r.Dispute.Reason
			}
			lines = append(lines, fmt.Sprintln(r.ID, r.State, r.Type, r.Text, r.Author, r.Evidence, r.Tags, r.Edges, r.ConfirmedBy, dispute, string(pins)))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func agree(first person, others ...person) {
	first.t.Helper()
	want := first.sharedNotes()
	for _, other := range others {
		if got := other.sharedNotes(); got != want || got == "" {
			first.t.Fatalf("one clone has:\n%s\nand another:\n%s", want, got)
		}
	}
}

// workflowStep runs a script of the workflow in docs/ci.md, as GitHub's runner does.
func (p person) workflowStep(name string) {
	p.t.Helper()
	_, text, _ := strings.Cut(readPage(p.t, "docs/ci.md"), "```yaml\n")
	text, _, _ = strings.Cut(text, "\n```")
	type step struct{ Name, Run string }
	var workflow struct {
		Jobs map[string]struct{ Steps []step }
	}
	p.must(yaml.Unmarshal([]byte(text), &workflow))
	steps := workflow.Jobs["notes"].Steps
	cmd := exec.Command("bash", "-e", "-c", steps[slices.IndexFunc(steps, func(s step) bool { return s.Name == name })].Run)
	cmd.Dir, cmd.Env = p.dir, p.env
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("the step %s: %v\n%s", name, err, out)
	}
}

func TestTwoClonesPlayAWeekThroughABareRemote(t *testing.T) {
	t.Parallel()
	remote := bareShop(t)
	ann := cloneAs(t, "Ann", remote)
	ann.run("init", "--in-repo")
	ann.share()
	bob := cloneAs(t, "Bob", remote) // who never runs init

	// Monday: notes written at the same time do not conflict.
	euros := decoded[workspace.Reading](ann, "note", "Charges are never idempotent, see @finance", "--type", "gotcha", "--evidence", "charge.ts#charge").ID
	rounding := bob.noteOn("tax.ts#tax", "Tax is rounded for each line")
	bob.run("note", "I prefer short functions", "--private", "--confirm")
	ann.share()
	bob.share()
	ann.share()
	ann.finds(rounding, workspace.Verified)
	agree(ann, bob)

	// Tuesday: both reword one note. The conflict is named, and the rest still load.
	ann.run("update", rounding, "--text", "Tax is rounded half up")
	bob.run("update", rounding, "--text", "Tax is rounded to whole cents")
	ann.share()
	bob.commit()
	bob.sh("! git pull -q --no-rebase origin main")
	bob.says(0, "merge conflict", "list")
	bob.finds(euros, workspace.Verified)
	bob.git("checkout -q --ours .agents")
	bob.commit()
	bob.git("push -q origin HEAD:main")
	ann.share()
	ann.has(ann.finds(rounding, workspace.Verified).Text, "whole cents")

	// Wednesday: a note lives on its branch, and outlives the commit that a squash drops.
	bob.git("checkout -qb refunds")
	bob.write("refund.ts", "export function refund(cents: number) {\n  return post(\"/refunds\", { cents });\n}\n")
	bob.commit()
	refunds := bob.noteOn("refund.ts#refund", "Refunds take no currency")
	bob.commit()
	bob.git("checkout -q main")
	bob.has(bob.run("list"), "!Refunds")
	bob.git("merge -q --squash refunds", "branch -qD refunds")
	bob.share()
	ann.share()
	ann.sh("! git cat-file -e " + ann.finds(refunds, workspace.Verified).Pins[0].Commit)

	// Thursday: a move changes nothing, and an edit makes a note stale for both.
	ann.git("mv refund.ts refunds.ts")
	ann.write("tax.ts", strings.Replace(taxSource, "0.2", "0.21", 1))
	ann.share()
	bob.share()
	bob.has(fmt.Sprint(bob.finds(refunds, workspace.Verified).Where), "refunds.ts#refund")
	bob.has(bob.finds(rounding, workspace.Stale).Change, "+  return Math.round(cents * 0.21);")
	agree(ann, bob)

	// Friday: a repin is one line, and mends the note for both.
	bob.run("check", "--repin", rounding)
	bob.has(bob.git("diff --shortstat"), "1 file changed, 1 insertion(+), 1 deletion(-)")
	bob.share()
	ann.share()
	ann.run("check")

	// Saturday: a stranger's pull request, checked in a shallow clone of its merge commit.
	fork := cloneAs(t, "Cy", remote)
	fork.git("checkout -qb pay", "mv checkout.ts pay.ts")
	fork.write("pay.ts", "import { charge } from \"./charge\";\n"+strings.Replace(checkoutSource, "cents + tax(cents)", "charge(cents + tax(cents))", 1))
	fork.write("tax.ts", strings.Replace(taxSource, "round", "floor", 1))
	fork.commit()
	fork.git("checkout -q main", "merge -q --no-ff pay -m Merge", "push -q origin HEAD:refs/pull/7/merge")
	temp := t.TempDir()
	runner := cloneAs(t, "", remote, "--depth=1")
	runner = runner.in(runner.dir, "CI=true", "GITHUB_BASE_REF=main", "GITHUB_REPOSITORY=acme/shop", "PR=7", "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary")
	runner.git("fetch -q --depth=1 origin refs/pull/7/merge", "checkout -q --detach FETCH_HEAD")
	runner.workflowStep("Check")
	runner.has(runner.read(temp+"/summary"), "makes 1 note stale", "whole cents", "-  return Math.round", "1 note bears on this change",
		"` Charges are never idempotent, see @finance `", "calls charge", "!Refunds", "!short functions")
	runner.git("fetch -q --unshallow origin")
	runner.workflowStep("Check")
	runner.has(runner.read(temp+"/memo.md"), "makes 1 note stale", "1 note bears on this change", "1 dead reference")
	runner.none(runner.git("status --porcelain"))
	for id, want := range map[string]string{"": "issues/7/comments --silent --field body=@", "41": "issues/comments/41 --silent --method PATCH"} {
		runner.in(runner.dir, `BASH_FUNC_gh%%=() { echo "$*" >"$RUNNER_TEMP/gh"; echo `+id+`; }`).workflowStep("Comment")
		runner.has(runner.read(temp+"/gh"), want)
	}

	// Sunday: both have what a newcomer gets, and nothing private has reached the remote.
	agree(ann, bob, cloneAs(t, "Di", remote))
	bob.has(bob.run("list"), "short functions")
	bob.has(bob.git("log -p --all"), "!short functions")
}

func TestClonesThatMergeEndWithTheSameNotes(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, remote := rand.New(rand.NewPCG(seed, 21)), bareShop(t)
			ann := cloneAs(t, "Ann", remote)
			ann.run("init", "--in-repo")
			alive := map[string]bool{ann.noteOn("tax.ts#tax", "Tax is rounded"): true}
			ann.share()
			people := []person{ann, cloneAs(t, "Bob", remote)}
			for step := range 24 {
				p := people[random.IntN(2)]
				if random.IntN(4) == 0 {
					p.merge(random)
				} else {
					p.act(random, step, alive)
				}
			}
			for _, i := range []int{0, 1, 0} {
				people[i].merge(random)
			}
			agree(ann, people[1], cloneAs(t, "Cy", remote))
			notes := ann.sharedNotes()
			for id, kept := range alive {
				if kept && !strings.Contains(notes, "\n"+id) && !strings.HasPrefix(notes, id) {
					t.Errorf("%s, which nobody deleted, is lost from:\n%s", id, notes)
				}
			}
		})
	}
}

// act makes one random change to the notes or the code. It records which notes nobody has deleted.
func (p person) act(random *rand.Rand, step int, alive map[string]bool) {
	p.t.Helper()
	notes := decoded[[]workspace.Reading](p, "list")
	slices.SortFunc(notes, func(a, b workspace.Reading) int { return strings.Compare(a.Text, b.Text) }) // since ids are random
	text := fmt.Sprintf("Finding %c", 'a'+step)
	evidence := []string{"tax.ts#tax", "charge.ts#charge", "checkout.ts#checkout"}[random.IntN(3)]
	action := random.IntN(9)
	if len(notes) == 0 || action < 2 {
		alive[p.noteOn(evidence, text)] = true
		return
	}
	switch id := notes[random.IntN(len(notes))].ID; action {
	case 2:
		alive[decoded[workspace.Reading](p, "note", text, "--evidence", evidence, "--supersedes", id).ID] = true
	case 3:
		p.run("update", id, "--text", text, "--evidence", evidence)
	case 4:
		p.run("dispute", id, text)
	case 5:
		p.run("update", id, "--repin")
	case 6:
		p.run("delete", id)
		alive[id] = false
	case 7:
		p.write(fmt.Sprintf(".agents/memo/by-hand-%d.md", step), "---\r\nevidence: ["+evidence+"]\r\n---\r\n"+text+"\r\n")
	case 8:
		p.write("tax.ts", strings.Replace(taxSource, "0.2", fmt.Sprint("0.", step+21), 1))
	}
}

// merge exchanges commits by a merge or a squash, and settles a conflict for its own side.
func (p person) merge(random *rand.Rand) {
	p.t.Helper()
	p.commit()
	p.git("fetch -q origin")
	p.sh(`git merge -q --no-commit origin/main || git diff --name-only --diff-filter=U | while read -r f; do git checkout -q --ours "$f" || git rm -q "$f"; done`)
	p.commit()
	if random.IntN(2) == 0 {
		p.git("reset -q --soft origin/main")
		p.commit()
	}
	p.git("push -q origin HEAD:main")
}
