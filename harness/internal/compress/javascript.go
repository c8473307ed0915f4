package compress

import (
	"slices"
	"strconv"
	"strings"
)

func hideVitest(l *log) {
	const file = ` ✓ (\|.*\| | \S+  )?\S+\.\w+ ` // after the project's name, if any
	l.keepFrom(`⎯+ .* ⎯+$`)
	// An error's message is also printed among the ticks, with nothing to mark its end.
	inFailure := map[string]bool{}
	for i := len(l.lines) - 1; i >= 0; i-- {
		if l.lines[i].mark == kept || inFailure[l.text(i)] && l.text(i) != "" {
			inFailure[l.text(i)] = true
			l.set(kept, i)
		}
	}
	l.keepBetween(starts(`std(out|err) \| `), `$`)
	passes := l.matching(file + `(> |\(\d+( tests?)?\)( +[\d.]+m?s)?$)`)
	l.hidePasses(passes, l.sum(` +Tests  (?:.* )?(\d+) passed`))
	for _, i := range l.matching(`   ✓ .* \d+ms$`) { // below a file that is slow or failed
		if l.hidden(i-1) || strings.HasPrefix(l.text(i-1), " ❯ ") {
			l.set(okTest, i)
		}
	}
	l.set(routine, l.matching(`   Start at  [\d:]+$`)...)
}

const jestFile = ` +(\S+ +)?\S+\.\w+( \([\d.]+ m?s\))?$`

func hideJest(l *log) {
	l.keepBelow(`  ● `)
	l.keepFrom(`Summary of all failing tests$`)
	l.keepBetween(starts(`  console\.\w+$`), ` +at `)
	l.hideTicks(l.sum(`Tests: +(?:.* )?(\d+) passed`))
	if files := l.matching(` ?PASS` + jestFile); len(files) > few {
		l.hidePasses(files, l.sum(`Test Suites: +(?:.* )?(\d+) passed`))
	}
	l.set(routine, l.matching(`Snapshots: +0 total$|Ran all test suites\.$`)...)
}

func hideMocha(l *log) {
	l.keepFrom(`  \d+ failing$`)
	const summary = `  (\d+) passing \(`
	// Mocha sets its summary apart. A summary that is not set apart came from a script.
	if !slices.ContainsFunc(l.matching(summary), func(i int) bool { return l.text(i-1) != "" }) {
		l.hideTicks(l.sum(summary))
	}
}

// hideTicks is for runners that put any words after a tick, as any script may. It hides
// the ticks only if there are exactly as many as tests passed. It tries both with and
// without the ticks that count warnings, since those are more likely a build's.
func (l *log) hideTicks(passed int) {
	all := l.matching(`(  )+[✓✔√] `)
	counts := starts(`.*\d (warning|error)`)
	if sure := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return counts(l.text(i)) }); len(sure) == passed || len(all) == passed {
		l.set(okTest, sure...)
		l.hideTitles()
	}
}

// hideTitles hides a suite's title when all below it is hidden.
func (l *log) hideTitles() {
	for i := len(l.lines) - 2; i >= 0; i-- {
		depth := l.indent(i)
		if depth < 2 || l.indent(i+1) != depth+2 {
			continue
		}
		end := i + 1
		for l.hidden(end) && l.indent(end) > depth {
			end++
		}
		if l.indent(end) <= depth && l.mustBeTitle(i) {
			l.set(routine, i)
		}
	}
}

// mustBeTitle reports whether the indentation proves a line to be a suite's title.
// Otherwise a title looks just like a line that a test printed.
func (l *log) mustBeTitle(title int) bool {
	opensTree := starts(` ?(PASS|FAIL)` + jestFile)
	for i := title - 1; i >= 0 && !opensTree(l.text(i)); i-- {
		if l.hidden(i) {
			return l.indent(i) <= l.indent(title)
		}
		if l.indent(i) == l.indent(title) {
			return false
		}
	}
	return true
}

// hideNode is for the spec reporter of node --test.
func hideNode(l *log) {
	l.keepFrom(`✖ failing tests:$`)
	l.keepBelow(` *✖ `)
	passes := l.matching(` *✔ .* \([\d.]+ms\)$`)
	l.hidePasses(passes, l.sum(`ℹ (?:pass|suites) (\d+)$`))
	titles := map[string]int{} // a suite that passes is ticked at its end
	for i, line := range l.lines {
		if indent, name, ok := strings.Cut(line.text, "▶ "); ok {
			titles[indent+"✔ "+name] = i
		} else if l.hidden(i) && strings.HasSuffix(line.text, "ms)") {
			if at, ok := titles[line.text[:max(strings.LastIndex(line.text, " ("), 0)]]; ok {
				l.set(routine, at)
			}
		}
	}
	l.set(routine, l.matching(`ℹ (suites|cancelled|skipped|todo) 0$`)...)
}

// hideTAP is for tape, and for node --test when it is not on a terminal. A comment
// stays, since tape prints a test's title and its remarks alike.
func hideTAP(l *log) {
	l.keepBelow(` *not ok \d`)
	points := map[int][]int{} // by depth
	isPoint := starts(` *(not )?ok \d+( |$)`)
	for i, line := range l.lines {
		if isPoint(line.text) {
			points[l.indent(i)] = append(points[l.indent(i)], i)
		}
	}
	for _, lines := range points {
		for n, i := range lines {
			// Tests are numbered in order, and a line that one printed is out of step.
			number := tapNumber(l.text(i))
			follows := n == 0 || number == 1 || tapNumber(l.text(lines[n-1])) < number
			leads := n == len(lines)-1 || tapNumber(l.text(lines[n+1])) == 1 || tapNumber(l.text(lines[n+1])) > number
			if follows && leads && l.lines[i].mark != kept && !starts(`(?i).* # *(skip|todo)`)(l.text(i)) {
				l.hideTAPPoint(i)
			}
		}
	}
	l.set(routine, l.matching(`TAP version \d+$|(    )+1\.\.\d+$|# (suites|cancelled|skipped|todo) 0$`)...)
}

func tapNumber(point string) int {
	n, _ := strconv.Atoi(compiled(`\D*(\d+)`).FindStringSubmatch(point)[1])
	return n
}

// hideTAPPoint hides a passed test, with the heading and the timing that node gives it.
func (l *log) hideTAPPoint(i int) {
	l.set(okTest, i)
	end := i + 2
	for starts(` +(duration_ms: [\d.]+|type: '(test|suite)')$`)(l.text(end)) {
		end++
	}
	if strings.TrimSpace(l.text(i+1)) == "---" && strings.TrimSpace(l.text(end)) == "..." {
		for j := i + 1; j <= end; j++ {
			l.set(routine, j)
		}
	}
	heading := i - 1
	for l.indent(heading) > l.indent(i) {
		heading--
	}
	if _, name, ok := strings.Cut(l.text(i), " - "); ok && strings.TrimSpace(l.text(heading)) == "# Subtest: "+name {
		l.set(routine, heading)
	}
}
