package compress

import "strings"

func hideGoTest(l *log) {
	l.hideAll(` *--- PASS: .* \([\d.]+s\)$`, okTest)
	l.hideMany(`ok  \t\S+\t(\(cached\)|[\d.]+s)( \[no tests to run\])?$`, okTest)
	l.hideAll(`\?   \t\S+\t\[no test files\]$|go: downloading \S+ v\S+$`, scaffold)
	// "=== RUN" stays above what its test printed, and where the test never ended.
	announces, ends := starts(`=== (RUN|PAUSE|CONT|NAME) `), starts(` *--- (PASS|FAIL|SKIP): `)
	ended := map[string]bool{}
	for i := range l.lines {
		if text := l.text(i); ends(text) {
			ended[strings.Fields(text + " ?")[2]] = true
		}
	}
	for i := range l.lines {
		text, next := l.text(i), l.text(i+1)
		if announces(text) && ended[strings.Fields(text + " ?")[2]] && (announces(next) || ends(next)) {
			l.hide(i, scaffold)
		}
	}
}

// hideTicks is for Vitest, Jest, Mocha and node's spec reporter.
func hideTicks(l *log) {
	l.hideAll(` *[✓✔√] `, okTest)
	l.hideMany(` ?PASS +\S`, okTest)
	l.hideAll(` *(Start at  \d|Snapshots: +0 total|Ran all test suites\.$|ℹ (suites|cancelled|skipped|todo) 0$)`, routine)
	// A suite's title goes when all below it has.
	for i := len(l.lines) - 1; i >= 0; i-- {
		title := &l.lines[i]
		if title.indent() < 2 && !strings.HasPrefix(title.text, "▶ ") {
			continue
		}
		end := i + 1
		for end < len(l.lines) && l.lines[end].indent() > title.indent() && l.lines[end].hidden != shown {
			end++
		}
		if end > i+1 && l.lines[i+1].indent() == title.indent()+2 && (end == len(l.lines) || l.lines[end].indent() <= title.indent()) {
			l.hide(i, routine)
		}
	}
}

func hideTAP(l *log) {
	ok, directive := starts(` *ok( |$)`), starts(`(?i).* # *(skip|todo)`)
	for i := range l.lines {
		if !ok(l.text(i)) || directive(l.text(i)) {
			continue
		}
		l.hide(i, okTest)
		// tape names a test in a comment, and its failing assertions do not repeat it.
		end := i
		for ok(l.text(end)) && strings.HasPrefix(l.text(i-1), "# ") {
			end++
		}
		if end > i && !strings.HasPrefix(l.text(end), "not ok") {
			l.hide(i-1, routine)
		}
		if strings.TrimSpace(l.text(i+1)) == "---" {
			for j := i + 1; j < len(l.lines) && l.lines[j].indent() > l.lines[i].indent(); j++ {
				l.hide(j, routine)
			}
		}
	}
	l.hideAll(` *# Subtest: `, scaffold)
	l.hideAll(`TAP version \d+$| +(1\.\.\d+|---|\.\.\.|duration_ms: [\d.]+|type: '(test|suite)')$|# (suites|cancelled|skipped|todo) 0$`, routine)
}

func hidePytest(l *log) {
	l.hideAll(`\S+::.* PASSED( +\[ *\d+%\])?$|(\[gw\d+\] \[ *\d+%\] )?PASSED \S+::`, okTest)
	l.hideAll(`(\S+\.py )?\.+ *(\[ *\d+%\])?$`, okTest)
	l.hideAll(`platform \w+ -- Python |(cachedir|rootdir|configfile|plugins|testpaths): |=+ test session starts =+$|(_ ){10,}_?$`, routine)
}

func hideUnittest(l *log) {
	ok, title := starts(`.* \.\.\. ok$`), starts(`\w+ \([\w.]+\)$`)
	for i := range l.lines {
		if ok(l.text(i)) {
			if l.hide(i, okTest); title(l.text(i - 1)) { // a test with a docstring takes two lines
				l.hide(i-1, scaffold)
			}
		}
	}
	l.hideMany(`.* \.\.\. skipped ['"]`, routine)
	l.hideAll(`(\.+|-{70}|={70})$`, routine)
}

func hideCargo(l *log) {
	l.hideAll(`test .* \.\.\. ok$`, okTest)
	l.hideAll(` +(Compiling|Checking|Downloaded|Fresh|Adding) \S+ v\d`, scaffold)
	l.hideAll(`running \d+ tests?$| +(Downloading crates|Updating \S+ index|Locking \d+ package)| *\|$`, routine)
	hideRustWarnings(l)
}

// hideRustWarnings keeps each warning's message once, with all of its places below.
// An error keeps its excerpt and help too.
func hideRustWarnings(l *log) {
	place, detail := starts(` *--> `), starts(` *(\d+ +)?[|=]|\.\.\.$| {8,}\S`)
	first, said := map[string]*line{}, map[string]bool{}
	for i := range l.lines {
		message := l.text(i)
		if !strings.HasPrefix(message, "warning: ") || !place(l.text(i+1)) {
			continue
		}
		if places, known := first[message]; known {
			places.text += "\n" + l.text(i+1)
			l.hide(i, repeat)
			l.hide(i+1, repeat)
		} else {
			first[message] = &l.lines[i+1]
		}
		for j := i + 2; detail(l.text(j)); j++ {
			text := strings.TrimSpace(l.text(j))
			if l.hide(j, routine); said[text] {
				l.hide(j, repeat)
			}
			said[text] = true
		}
	}
}
