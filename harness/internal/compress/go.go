package compress

import "strings"

// few is how many verdicts on packages or files are worth reading one by one.
const few = 5

func hideGo(l *log) {
	run := goRun{log: l, open: map[string]*goTest{}, ended: map[string]bool{}}
	for i := range l.lines {
		run.read(i)
	}
	if packages := l.matching(`ok  \t\S+\t(\(cached\)|[\d.]+s)$`); len(packages) > few {
		for _, i := range packages[:len(packages)-1] { // the last shows how the run ended
			l.set(okTest, i)
			if l.text(i-1) == "PASS" {
				l.set(routine, i-1)
			}
		}
	}
	l.set(routine, l.matching(`\?   \t\S+\t\[no test files\]$|go: downloading \S+ v\S+$`)...)
}

// A goRun follows which tests are running, so that what they print is not taken
// for the runner's own lines.
type goRun struct {
	*log
	open    map[string]*goTest // those without a verdict yet, by name
	ended   map[string]bool
	current *goTest // whose output comes next
	running int     // top-level tests that are open and not paused
	failed  bool    // a test of this package has failed
	keptTo  int
}

type goTest struct {
	announced []int // its "===" lines
	printed   bool
}

func (r *goRun) read(i int) {
	text := r.text(i)
	if found := compiled(`=== (RUN|PAUSE|CONT|NAME) +(\S+)$`).FindStringSubmatch(text); found != nil && r.announce(i, found[1], found[2]) {
		return
	}
	if found := compiled(` *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$`).FindStringSubmatch(text); found != nil && r.conclude(i, found[1], found[2]) {
		return
	}
	if r.current != nil {
		r.current.printed = true
	}
	if r.running > 0 || r.failed {
		r.set(kept, i)
	}
	if strings.HasPrefix(text, "FAIL\t") {
		if !r.verbose && !r.failed && r.running == 0 && strings.HasSuffix(text, "s") { // a test ended the process
			r.keepAbove(i)
		}
		r.failed = false
	}
}

// keepAbove keeps the lines before a failure that has no marked start, since any of
// them may be its output.
func (r *goRun) keepAbove(end int) {
	r.keep(r.keptTo, end)
	r.keptTo = end
}

// announce reports whether the runner could have printed the line at this point.
func (r *goRun) announce(i int, verb, name string) bool {
	top, _, isSubtest := strings.Cut(name, "/")
	if verb == "RUN" && r.open[name] == nil && (isSubtest && r.open[top] != nil || !isSubtest && r.running == 0) {
		r.open[name] = new(goTest)
	} else if verb == "RUN" || r.open[name] == nil {
		return false
	}
	r.current = r.open[name]
	r.current.announced = append(r.current.announced, i)
	if !isSubtest {
		r.running += map[string]int{"RUN": 1, "CONT": 1, "PAUSE": -1}[verb]
	}
	return true
}

// conclude reports whether the runner could have printed a verdict at this point. It
// hides a test that passed and printed nothing.
func (r *goRun) conclude(i int, verdict, name string) bool {
	test := r.open[name]
	r.failed = r.failed || verdict == "FAIL"
	if test == nil {
		if verdict == "FAIL" && (!r.verbose || r.ended[name]) { // a second verdict means that the test printed the first
			r.keepAbove(i)
		}
		if verdict == "PASS" && r.running == 0 && !r.failed { // its start was cut off, as by tail
			r.set(okTest, i)
		}
		return false
	}
	if (r.indent(i) > 0) != strings.Contains(name, "/") { // only a subtest's is indented
		return false
	}
	delete(r.open, name)
	r.ended[name] = true
	if r.indent(i) == 0 {
		r.running--
	}
	r.current = nil
	if verdict == "PASS" && !test.printed {
		r.set(okTest, i)
		r.set(routine, test.announced...)
	}
	return true
}
