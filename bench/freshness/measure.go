package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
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
func (h history) measure(binary string, s *score) {
	name, versions := "histories/"+h.name, strings.Fields(h.versions)
	var releases []string
	for _, version := range versions {
		releases = append(releases, h.pkg+"@"+version)
	}
	c := &corpus{sandbox.New(setup.Corpus(name, releases...)), name}
	defer c.Use(binary).Remove()
	for i, version := range versions {
		t := &trial{corpus: c, score: s, release: "v" + version}
		if t.start(); i+1 < len(versions) {
			t.upgrade("v" + versions[i+1])
		} else {
			t.reformat()
			t.refactor("move", &s.madeMoves)
			t.refactor("rename", &s.madeRenames)
		}
	}
}

// trial is one release, with a note on each of its symbols.
type trial struct {
	*corpus
	*score
	release string
	before  truth
}

func (t *trial) start() {
	t.before = t.truth(t.release)
	ids := slices.Sorted(maps.Keys(t.before))
	if setup.Preparing() {
		return // the truths and edits are still made
	}
	for i, item := range t.note(ids) {
		t.refused.add(item.State != "verified", false, t.release, "refused", ids[i], item.Reason)
	}
}

// outcome is what memo, and the whole-file rule, make of one note.
type outcome struct {
	symbol
	verified, flagged, fileChanged bool
	where, reason                  string
}

func (t *trial) outcomes() (all []outcome) {
	if setup.Preparing() {
		return nil
	}
	changed := t.changedFiles(t.release)
	for _, it := range t.Items() {
		if it.State != "rejected" {
			s := t.before[it.Evidence[0]]
			reason := strings.Join(append([]string{s.id() + " is " + it.State, it.Reason}, it.Caveats...), "; ")
			all = append(all, outcome{s, it.State == "verified", it.Flagged(), changed[s.Path], append(it.Where, s.id())[0], reason})
		}
	}
	slices.SortFunc(all, func(a, b outcome) int { return strings.Compare(a.id(), b.id()) })
	return all
}

func (t *trial) upgrade(release string) {
	u := compare(t.before, t.truth(release))
	for _, o := range t.outcomes() {
		switch heir := u.heirs[o.id()]; {
		case u.ambiguous[o.id()]:
			// With no right answer, any one is wrong.
			t.wrong.add(o.verified, false, t.release, "guessed", o.reason)
		case u.changed(o.id()):
			t.misses.add(o.verified, !o.fileChanged, t.release, "missed", o.reason)
		case heir.id() == o.id():
			t.scoreUnchanged(o, u.drift(o.id()))
		case u.drift(o.id()).footprint: // it may be stale, but not astray
			t.scoreAstray(o, heir.id())
		case heir.Name == o.Name:
			t.scoreFollowing(&t.realMoves, o, heir.id())
		default:
			t.scoreFollowing(&t.realRenames, o, heir.id())
		}
	}
}

func (t *trial) scoreUnchanged(o outcome, d drift) {
	if !d.footprint {
		t.falseAlarms.add(!o.verified, o.fileChanged, t.release, "false alarm", o.reason)
	}
	if !d.anything {
		t.falseFlags.add(o.flagged, o.fileChanged, t.release, "flagged", o.reason)
	}
	if d.callee != "" {
		t.callees.add(!o.flagged, !o.fileChanged, t.release, "missed the callee", d.callee, "of", o.reason)
	}
	if d.constant != "" {
		t.constants.add(!o.flagged, !o.fileChanged, t.release, "missed the constant", d.constant, "of", o.reason)
	}
}

func (t *trial) scoreFollowing(lost *rate, o outcome, heir string) {
	lost.add(!o.verified || o.where != heir, o.fileChanged, t.release, "not followed to", heir, o.reason)
	t.scoreAstray(o, heir)
}

func (t *trial) scoreAstray(o outcome, heir string) {
	t.wrong.add(o.verified && o.where != heir, false, t.release, "should be", heir, o.reason)
}

func (t *trial) reformat() {
	for i, style := range prettierStyles {
		args := []string{"bench/node_modules/prettier/bin/prettier.cjs", "--write", "--no-config", "--no-editorconfig", "--log-level=error"}
		t.edit(t.release, "prettier"+strconv.Itoa(i), slices.Concat(args, strings.Fields(style), []string{t.Repo + "/src/**/*.{ts,tsx}"})...)
		for _, o := range t.outcomes() {
			t.reformatted.add(o.flagged, o.fileChanged, t.release, "reformatted", o.reason)
		}
	}
}

func (t *trial) refactor(mode string, lost *rate) {
	for round := range refactorRounds {
		seed := strconv.Itoa(round + 1)
		heirs := must.Lines[map[string]string](t.edit(t.release, mode+"d"+seed, "bench/freshness/refactor.mjs", t.Repo, mode, seed))[0]
		for _, o := range t.outcomes() {
			if heir, ok := heirs[o.id()]; ok {
				t.scoreFollowing(lost, o, heir)
			} else if slices.ContainsFunc(o.Uses, func(used string) bool { return heirs[used] != "" }) {
				t.users.add(o.flagged, o.fileChanged, t.release, "flagged after a "+mode, o.reason)
			}
		}
	}
}
