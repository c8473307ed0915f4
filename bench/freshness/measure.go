package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/workspace"
)

// prettierStyles differ from each other in every option, so each package meets
// the opposite of its own.
var prettierStyles = []string{
	"--print-width=60 --trailing-comma=none --end-of-line=crlf --no-semi --arrow-parens=avoid --quote-props=consistent --use-tabs",
	"--print-width=140 --trailing-comma=all --end-of-line=lf --single-quote --jsx-single-quote --no-bracket-spacing",
}

const refactorRounds = 2

// measure notes every symbol of each release and reads the notes at the next.
// The last release's are read after reformatting and refactoring instead.
func (h history) measure(s *score) {
	name, versions := "histories/"+h.name, strings.Fields(h.versions)
	var releases []string
	for _, version := range versions {
		releases = append(releases, h.pkg+"@"+version)
	}
	c := &corpus{sandbox.New(setup.Corpus(name, releases...)), name}
	defer c.Remove()
	for i, version := range versions {
		t := &trial{corpus: c, score: s, release: "v" + version}
		if t.start(); i+1 < len(versions) {
			t.upgrade("v" + versions[i+1])
		} else {
			t.reformat()
			t.refactor("move", &s.madeMoves)
			t.refactor("rename", &s.madeRenames)
		}
		must.Do(t.notes.Close())
	}
}

// trial is one release, with a note on each of its symbols.
type trial struct {
	*corpus
	*score
	release string
	before  truth
	notes   *notebook
}

func (t *trial) start() {
	t.before = t.truth(t.release)
	ids := slices.Sorted(maps.Keys(t.before))
	if setup.Preparing() {
		ids = nil // the truths and edits are still made
	}
	t.notes = t.note(ids)
	for _, id := range ids {
		t.refused.add(slices.Contains(t.notes.refused, id), false, t.release, "refused", id)
	}
}

// outcome is what memo, and the whole-file rule, make of one note.
type outcome struct {
	symbol
	verified, fileChanged bool
	where, reason         string
}

func (t *trial) outcomes() (all []outcome) {
	readings, changed := t.notes.read(), t.changedFiles(t.release)
	for _, id := range slices.Sorted(maps.Keys(readings)) {
		r, s := readings[id], t.before[id]
		all = append(all, outcome{s, r.State == workspace.Verified, changed[s.Path], r.Located()[0], r.Reason})
	}
	return all
}

func (t *trial) upgrade(release string) {
	after := t.truth(release)
	gone, appeared := t.before.without(after), after.without(t.before)
	for _, o := range t.outcomes() {
		now, stayed := after[o.id()]
		heirs := o.heirs(appeared, gone)
		switch {
		case stayed && now.Shape == o.Shape:
			t.falseAlarms.add(!o.verified, o.fileChanged, release, "false alarm", o.reason)
		case stayed || len(heirs) == 0:
			t.misses.add(o.verified, !o.fileChanged, release, "missed", o.id(), o.reason)
		case len(heirs) > 1 || len(heirs[0].heirs(gone, appeared)) > 1:
			// One became several, or several one. With no right answer, any one is wrong.
			t.wrong.add(o.verified, false, release, "guessed", o.reason)
		case heirs[0].Name == o.Name:
			t.scoreFollowing(&t.realMoves, o, heirs[0].id())
		default:
			t.scoreFollowing(&t.realRenames, o, heirs[0].id())
		}
	}
}

func (t truth) without(other truth) []symbol {
	return slices.DeleteFunc(slices.Collect(maps.Values(t)), func(s symbol) bool { _, ok := other[s.id()]; return ok })
}

// heirs returns the new symbols that have the code of one that is gone: those
// that kept its name, else its name as a member, else any that no other
// vanished symbol has a better claim to.
func (s symbol) heirs(appeared, gone []symbol) []symbol {
	member := func(s symbol) string { return s.Name[strings.IndexByte(s.Name, '.')+1:] }
	for _, like := range []func(symbol) bool{
		func(other symbol) bool { return other.Name == s.Name },
		func(other symbol) bool { return member(other) == member(s) },
		func(other symbol) bool {
			return !slices.ContainsFunc(gone, func(g symbol) bool { return member(g) == member(other) && g.Nameless == other.Nameless })
		},
	} {
		heirs := slices.DeleteFunc(slices.Clone(appeared), func(other symbol) bool { return other.Nameless != s.Nameless || !like(other) })
		if len(heirs) > 0 {
			return heirs
		}
	}
	return nil
}

func (t *trial) scoreFollowing(lost *rate, o outcome, heir string) {
	lost.add(!o.verified || o.where != heir, o.fileChanged, t.release, "not followed to", heir, o.reason)
	t.wrong.add(o.verified && o.where != heir, false, t.release, "should be", heir, o.reason)
}

func (t *trial) reformat() {
	for i, style := range prettierStyles {
		args := []string{"bench/node_modules/prettier/bin/prettier.cjs", "--write", "--no-config", "--no-editorconfig", "--log-level=error"}
		t.edit(t.release, "prettier"+strconv.Itoa(i), slices.Concat(args, strings.Fields(style), []string{t.Repo + "/src/**/*.{ts,tsx}"})...)
		for _, o := range t.outcomes() {
			t.reformatted.add(!o.verified, o.fileChanged, t.release, "reformatted", o.reason)
		}
	}
}

func (t *trial) refactor(mode string, lost *rate) {
	for round := range refactorRounds {
		seed := strconv.Itoa(round + 1)
		heirs := must.Lines[map[string]string](t.edit(t.release, mode+seed, "bench/freshness/refactor.mjs", t.Repo, mode, seed))[0]
		for _, o := range t.outcomes() {
			if heir, ok := heirs[o.id()]; ok {
				t.scoreFollowing(lost, o, heir)
			}
		}
	}
}
