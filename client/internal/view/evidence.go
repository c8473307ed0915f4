package view

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/memo/memo/client/internal/session"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Draft readies an item and its evidence for the gate.
func (v *View) Draft(it *workspace.Item, spellings []string) (verify.Draft, error) {
	d := verify.Draft{Item: it, Record: sync.OnceValue(v.Record)}
	for _, spelling := range spellings {
		e, err := workspace.ParseEvidence(spelling)
		if err != nil {
			return d, err
		}
		e = v.asFile(e)
		e.Ref.Path, e.To.Path = v.fromRoot(e.Ref.Path), v.fromRoot(e.To.Path)
		d.Evidence = append(d.Evidence, e)
	}
	return d, nil
}

// asFile takes what looks like a symbol or a key for a file with # in its name, such as
// draft.md#2, if that file exists.
func (v *View) asFile(e workspace.Evidence) workspace.Evidence {
	if v.repo == nil || e.Kind != workspace.SymbolEvidence && e.Kind != workspace.KeyEvidence {
		return e
	}
	has := func(file string) bool { return exists(filepath.Join(v.repo.Root, v.fromRoot(file))) }
	if whole := e.Ref.Path + "#" + e.Ref.Name + e.Text; has(whole) {
		return workspace.Evidence{Kind: workspace.FileEvidence, Ref: codegraph.Ref{Path: whole}}
	}
	return e
}

// Record has the commands and words that hooks saw here in the last day.
func (v *View) Record() verify.Record {
	if v.repo == nil {
		return verify.Record{}
	}
	return session.LogOf(v.source.Link.Home, v.repo.Root, v.repo.CommonDir).Recent(time.Now())
}

// fromRoot respells a path that is absolute, or that exists only when read from
// the working folder. Any other path is left for the gate to judge.
func (v *View) fromRoot(file string) string {
	if file == "" || v.repo == nil {
		return file
	}
	file = filepath.ToSlash(file) // as teammates on other systems spell it
	full := filepath.FromSlash(file)
	if !filepath.IsAbs(full) {
		if filepath.IsLocal(full) && exists(filepath.Join(v.repo.Root, full)) {
			return file
		}
		if full = filepath.Join(v.source.Link.Dir, full); !exists(full) {
			return file
		}
	}
	full, err := filepath.Abs(full)
	if err != nil {
		return file
	}
	// The root may be reached through a link; links below it are the gate's business.
	for dir := filepath.Dir(full); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == v.repo.Root {
			return filepath.ToSlash(full[len(dir)+1:])
		}
	}
	return file
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// EvidenceState reads a note as if no one had disputed it or marked it done, since those
// states hide how its evidence stands.
func (v *View) EvidenceState(it *workspace.Item) workspace.Reading {
	r := v.AsPinned(it)
	if r.Gate != it.Gate {
		r.Gate, r.State = it.Gate, workspace.Pending
	}
	return r
}

// AsPinned is [View.EvidenceState], except for a note that was corrected in the portal and
// awaits new pins. It reads that by its old pins, which tell where the code has moved.
func (v *View) AsPinned(it *workspace.Item) workspace.Reading {
	bare := *it
	bare.Dispute, bare.Done, bare.Revision = nil, false, 0
	if it.Awaits != nil && len(it.Pins) > 0 {
		bare.Gate = workspace.GateAccepted
	}
	return v.Checker.Read(&bare)
}

// Renew adds to a new proof of the same text the old pins that other branches still need.
func (v *View) Renew(it *workspace.Item, next workspace.Proof) *workspace.Proof {
	if it.File != "" {
		return new(v.Checker.Renew(it, v.Checker.KeepHolding(it, next)))
	}
	trunk := v.Checker
	if v.repo != nil {
		if commit, _ := v.repo.DefaultCommit(v.Ctx); commit != "" {
			trunk = v.At(commit)
		}
	}
	return new(trunk.Renew(it, next))
}

// Provable reports whether the gate would take one piece of evidence for an item.
func Provable(checker *verify.Checker, it *workspace.Item, e workspace.Evidence) bool {
	return !e.IsHistory() && checker.Prove(verify.Draft{Item: it, Evidence: []workspace.Evidence{e}}).Gate == workspace.GateAccepted
}
