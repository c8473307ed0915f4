package main

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/graphscore"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/codegraph/lang"
)

// labels are model-labelled rows, each after its repo's name and a tab. They stand in
// where no tool gives the truth.
//
//go:embed labels.tsv
var labels string

// sampleSize is how many calls of a held-out repo are labelled.
const sampleSize = 50

// A truth has the rows of each kind:
//
//	file       a file that is scored
//	symbol     path#Type.member, which memo must have
//	member     path#member, which memo must have under some owner
//	optional   path#Type.member, which memo may have, such as a prototype
//	unowned    path#member, which memo may have under any owner
//	call       a call that memo should have
//	caller     a function whose calls are known, if not all are
//	function   a symbol whose callers are known, if not all are
//	right      a call of memo's that is labelled right
//	wrong      one that is labelled wrong
type truth map[string]graphscore.Set

func (l language) truth(r repo) truth {
	t := truth{}
	add := func(line string) {
		kind, row, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if t[kind] == nil {
			t[kind] = graphscore.Set{}
		}
		t[kind][row] = true
	}
	for line := range strings.Lines(labels) {
		if row, ok := strings.CutPrefix(line, r.name()+"\t"); ok {
			add(row)
		}
	}
	if l.oracle == nil {
		return t
	}
	files := l.files(r)
	for _, file := range files {
		if !lang.Vendored(file) {
			add("file\t" + file)
		}
	}
	for line := range strings.Lines(setup.CachedText("languages/"+r.name()+".tsv", func() string { return l.oracle(r, files) })) {
		add(line)
	}
	return t
}

func accuracy() {
	truths := map[repo]truth{}
	for l, r := range chosen() {
		truths[r] = l.truth(r)
	}
	setup.Ready()
	report.Table("Code", "True symbols", "Symbols", "Calls", "Called absent", "Met")
	for l, r := range chosen() {
		t, graph := truths[r], must.Get(graphscore.Extract(r.dir(), ""))
		all := graphscore.Set{}
		for _, file := range l.files(r) {
			all[file] = true
		}
		got := graphscore.Link(graph, all)
		want, have := t.symbols(got.Symbols)
		symbols := graphscore.Compare(want, have, *misses)
		calls, absent, met := fmt.Sprint(report.Count(len(got.Calls)), " found"), any(""), symbols.Precision >= 97 && symbols.Recall >= 97
		if l.hasCalls {
			score := graphscore.Compare(t["call"], t.calls(got.Calls), *misses)
			calls, absent, met = score.String(), graphscore.Denied(graph, t["call"], *misses), met && score.Precision >= 97 && score.Recall >= 70
		} else if r == l.repos[1] {
			right := t.rightInSample(r, got.Calls)
			calls, met = calls+"; "+report.OutOf(right, sampleSize)+" right", met && right*100 >= 95*sampleSize
		}
		report.Row(l.title(r), len(want), symbols, calls, absent, report.Met(met))
	}
}

// split takes "path#Outer.Inner.member" apart.
func split(symbol string) (file string, names []string) {
	file, name, _ := strings.Cut(symbol, "#")
	return file, strings.Split(name, ".")
}

// unscored reports whether a symbol is a constructor, destructor or operator, which each
// tool spells in its own way.
func unscored(symbol string) bool {
	_, names := split(symbol)
	last := names[len(names)-1]
	isWord := token.IsIdentifier("_" + strings.TrimRight(last, "?!="))
	return !isWord || strings.Trim(last, "?!=") == "" || last == "constructor" || last == "this" || strings.HasPrefix(last, "operator") || len(names) > 1 && last == names[len(names)-2]
}

// symbols returns the true symbols and memo's, spelled alike.
func (t truth) symbols(got graphscore.Set) (want, have graphscore.Set) {
	want, have = graphscore.Set{}, graphscore.Set{}
	maps.Copy(want, t["symbol"])
	maps.Copy(want, t["member"])
	maps.DeleteFunc(want, func(symbol string, _ bool) bool {
		file, _ := split(symbol)
		return !t["file"][file] || unscored(symbol)
	})
	for symbol := range got {
		file, names := split(symbol)
		member := file + "#" + names[len(names)-1]
		switch {
		case !t["file"][file], unscored(symbol):
		case t["symbol"][symbol]:
			have[symbol] = true
		case t["member"][member]:
			have[member] = true
		case !t["optional"][symbol] && !t["unowned"][member]:
			have[symbol] = true
		}
	}
	return want, have
}

// calls returns those of memo's that the truth covers. An end that is no symbol to the
// oracle, as a constructor is not, counts as the symbol around it.
func (t truth) calls(got graphscore.Set) graphscore.Set {
	around := func(symbol string) string {
		file, names := split(symbol)
		for len(names) > 1 && !t["symbol"][file+"#"+strings.Join(names, ".")] {
			names = names[:len(names)-1]
		}
		return file + "#" + strings.Join(names, ".")
	}
	covered := graphscore.Set{}
	for call := range got {
		from, to, _ := strings.Cut(call, " -> ")
		if t["caller"] == nil || t["caller"][from] && t["function"][to] {
			covered[around(from)+" -> "+around(to)] = true
		}
	}
	return covered
}

// rightInSample takes the calls with the least hashes, so that the sample changes little
// as the linker does. One with no label is listed, and counts as wrong.
func (t truth) rightInSample(r repo, calls graphscore.Set) (right int) {
	hash := func(call string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(call))) }
	hashes := map[string]string{}
	for call := range calls {
		hashes[call] = hash(call)
	}
	sorted := slices.SortedFunc(maps.Keys(calls), func(a, b string) int { return cmp.Compare(hashes[a], hashes[b]) })
	for _, call := range sorted[:min(sampleSize, len(sorted))] {
		if t["right"][call] {
			right++
		} else if !t["wrong"][call] {
			fmt.Fprintf(os.Stderr, "%s\tunlabelled\t%s\n", r.name(), call)
		}
	}
	return right
}
