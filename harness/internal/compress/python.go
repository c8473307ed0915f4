package compress

import "strings"

const pytestSummary = `=* ?(?:\d+ \w+, )*(\d+) passed.* in [\d.]+s`

func hidePytest(l *log) {
	const (
		test     = `\S+\.\w+::[^\s\[]+(\[.*\])?`
		progress = `\[ *(\d+%|\d+/\d+)\]`
	)
	l.keepFrom(`=+ (FAILURES|ERRORS|PASSES|XPASSES|XFAILURES|warnings summary|short test summary info) =+$`)
	passes := l.matching(test + ` PASSED( +` + progress + `)?$|\[gw\d+\] ` + progress + ` PASSED ` + test + `$|(\S+\.\w+ )?\.+ +` + progress + `$`)
	for _, i := range l.matching(test + ` RERUN`) { // the next line tells how the retry went
		l.keep(i, min(i+2, len(l.lines)))
	}
	l.hidePasses(passes, l.sum(pytestSummary))
	// With workers, a test is also named as it starts.
	passed := map[string]bool{}
	for _, i := range passes {
		_, name, _ := strings.Cut(l.text(i), "] PASSED ")
		passed[name] = l.hidden(i)
	}
	for _, i := range l.matching(test + `$`) {
		if passed[l.text(i)] {
			l.set(routine, i)
		}
	}
	header := starts(`platform \w+ -- Python |(cachedir|rootdir|configfile|plugins|testpaths): `)
	for _, i := range l.matching(`=+ test session starts =+$`) {
		for l.set(routine, i); header(l.text(i + 1)); i++ {
			l.set(routine, i+1)
		}
	}
}

func hideUnittest(l *log) {
	const title = `\w+ \([\w.]+\)`
	l.keepFrom(`={70}$`)
	// What a test prints comes between its title and a verdict on a line of its own.
	begins, ends := starts(title+` \.\.\.`), starts(title+` \.\.\. (ok|FAIL|ERROR|skipped .*|expected failure)$`)
	l.keepBetween(func(text string) bool { return begins(text) && !ends(text) }, `(ok|FAIL|ERROR)$`)
	for _, i := range l.matching(`.* \.\.\. ok$`) {
		switch name, rest, _ := strings.Cut(l.text(i), " ... "); {
		case rest != "ok": // the test printed that
		case starts(title + `$`)(name):
			l.set(okTest, i)
		case starts(title + `$`)(l.text(i - 1)): // a test with a docstring takes two lines
			l.set(okTest, i)
			l.set(routine, i-1)
		}
	}
	for _, i := range l.matching(`-{70}$`) {
		if strings.HasPrefix(l.text(i+1), "Ran ") {
			l.set(routine, i)
		}
	}
}
