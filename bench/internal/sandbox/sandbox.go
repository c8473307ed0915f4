// Package sandbox runs memo, its peers and harnesses in a throwaway HOME, with
// nothing from this machine's environment.
package sandbox

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// A Box is a HOME and a git repo, with memo on its PATH.
type Box struct {
	Dir, Home, Repo string
	Env             []string
	Cost            process.Cost // of the last command
}

// New makes a box with a clone of source or, if that is "", an empty repo.
func New(source string) *Box {
	dir := must.Get(os.MkdirTemp("", "memo-bench"))
	b := &Box{Dir: dir, Home: filepath.Join(dir, "home"), Repo: filepath.Join(dir, "repo")}
	for _, folder := range []string{b.Repo, filepath.Join(dir, "bin"), filepath.Join(dir, "tmp")} {
		must.Do(os.Mkdir(folder, 0o700))
	}
	b.Use(setup.Memo)
	b.Env = []string{"HOME=" + b.Home, "PATH=" + filepath.Join(dir, "bin") + ":/usr/bin:/bin", "TMPDIR=" + filepath.Join(dir, "tmp"), "LANG=C.UTF-8"}
	b.Forget()
	if source == "" {
		b.Git("init", "-q", "-b", "main")
	} else {
		b.Git("clone", "-q", "file://"+source, ".") // packed, as a real clone is
	}
	return b
}

// Use makes a binary the box's memo, as an upgrade would.
func (b *Box) Use(binary string) *Box {
	link := filepath.Join(b.Dir, "bin", "memo")
	must.Do(os.RemoveAll(link))
	must.Do(os.Symlink(binary, link))
	return b
}

// CheckOut leaves the work tree as a revision has it.
func (b *Box) CheckOut(revision string) {
	b.Git("checkout", "-qf", "--detach", revision)
	b.Git("clean", "-qfd")
}

// Forget empties the HOME, as for someone who has never run memo.
func (b *Box) Forget() {
	must.Do(os.RemoveAll(b.Home))
	b.Write("../home/.gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n[gc]\nauto = 0\n")
}

// InitAfresh returns the cost of a first `memo init`.
func (b *Box) InitAfresh() process.Cost {
	b.Memo("worker") // the last user's may be running
	b.Forget()
	return b.Memo("init", "--local")
}

// Settle ages a new clone. At each status, git reads every file that is as young
// as its index.
func (b *Box) Settle() *Box {
	time.Sleep(time.Second)
	b.Git("update-index", "-q", "--refresh")
	return b
}

// Remove deletes the box, once its background work is done.
func (b *Box) Remove() {
	_ = b.Command("", "memo", "worker").Run() // it only waits
	must.Do(os.RemoveAll(b.Dir))
}

// Read returns a file, by its path from the repo.
func (b *Box) Read(path string) string {
	return string(must.Get(os.ReadFile(filepath.Join(b.Repo, path))))
}

// Write makes a file, by its path from the repo.
func (b *Box) Write(path, content string) {
	path = filepath.Join(b.Repo, path)
	must.Do(os.MkdirAll(filepath.Dir(path), 0o700))
	must.Do(os.WriteFile(path, []byte(content), 0o600))
}

// Command returns a command that runs in the repo.
func (b *Box) Command(stdin, program string, args ...string) *exec.Cmd {
	if program == "memo" {
		program = filepath.Join(b.Dir, "bin", "memo")
	}
	cmd := exec.Command(program, args...)
	if cmd.Dir, cmd.Env = b.Repo, slices.Clip(b.Env); stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	return cmd
}

// Run runs a command, and returns its output.
func (b *Box) Run(stdin, program string, args ...string) string {
	out, cost, err := process.Measure(b.Command(stdin, program, args...))
	must.Do(err)
	b.Cost = cost
	return out
}

// Git runs git, and returns its output.
func (b *Box) Git(args ...string) string { return b.Run("", "git", args...) }

// Memo runs memo, and returns what that cost.
func (b *Box) Memo(args ...string) process.Cost {
	b.Run("", "memo", args...)
	return b.Cost
}

// Decode runs a memo command with --json.
func (b *Box) Decode(into any, args ...string) {
	at := slices.Index(append(slices.Clip(args), "--"), "--")
	must.Do(json.Unmarshal([]byte(b.Run("", "memo", slices.Insert(slices.Clip(args), at, "--json")...)), into))
}

// Symbols lists the repo's, as evidence.
func (b *Box) Symbols() (symbols []string) {
	for _, row := range must.Lines[struct{ Type, Path, Name string }](b.Run("", "memo", "graph", "export")) {
		if row.Type == "symbol" {
			symbols = append(symbols, row.Path+"#"+row.Name)
		}
	}
	return symbols
}

// A Note is a line for `memo note --jsonl`.
type Note struct {
	Text     string   `json:"text"`
	Type     string   `json:"type,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
	Session  string   `json:"session,omitempty"`
	Time     string   `json:"time,omitempty"`
	Confirm  bool     `json:"confirm,omitempty"`
}

// An Item is a note as memo stored it.
type Item struct {
	ID, State, Reason, Change string
	Evidence, Where, Caveats  []string
	Gone                      []string `json:"gone_terms"`
	Removed                   bool
}

// Flagged reports whether a reader is warned of the item at all.
func (it Item) Flagged() bool { return it.State != "verified" || len(it.Caveats) > 0 }

// Items lists the notes by id, as they stand in the work tree.
func (b *Box) Items() map[string]Item {
	var list []Item
	b.Decode(&list, "list")
	items := map[string]Item{}
	for _, it := range list {
		items[it.ID] = it
	}
	return items
}

// Note writes notes, none of which may be rejected, and returns their items in order.
func (b *Box) Note(notes []Note) []Item {
	items := must.Lines[Item](b.Run(jsonLines(notes), "memo", "note", "--jsonl"))
	must.Hold(len(items) == len(notes), "%d notes gave %d items", len(notes), len(items))
	return items
}

// Offer is Note for notes that may be rejected, at which memo's exit status is 1.
func (b *Box) Offer(notes []Note) []Item {
	var said strings.Builder
	cmd := b.Command(jsonLines(notes), "memo", "note", "--jsonl")
	cmd.Stderr = &said
	out, err := cmd.Output()
	items := must.Lines[Item](string(out))
	must.Hold(len(items) == len(notes), "%d notes gave %d items: %v\n%.2000s", len(notes), len(items), err, &said)
	return items
}

func jsonLines(notes []Note) string {
	var lines strings.Builder
	for _, n := range notes {
		lines.WriteString(must.JSON(n) + "\n")
	}
	return lines.String()
}
