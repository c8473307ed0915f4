package compress

import "strings"

func hideCargo(l *log) {
	l.keepFrom(`(failures|successes):$`)
	passed := l.sum(`test result: \w+\. (\d+) passed`)
	l.hidePasses(l.matching(`test (\S+|\S+ - should panic|\S+ - .*\(line \d+\)( - [a-z ]+)?) \.\.\. ok$`), passed)
	// While tests run, any other line is theirs.
	begins, compiles := starts(`running \d+ tests?$`), starts(`(   Compiling|    Checking) \S+ v\d\S*( \(.*\))?$`)
	running := false
	for i, line := range l.lines {
		if !running && (begins(line.text) || compiles(line.text)) {
			l.set(routine, i)
		}
		running = begins(line.text) || running && !strings.HasPrefix(line.text, "test result: ")
	}
}

// The steps that a build or a download reports as it goes.
const (
	buildStep = `\[( *\d+%|\d+/\d+)\] (Building \w+ object|Linking \w+ (executable|\w+ library)|Built target) \S+$`
	pipStep   = `Collecting \S+( \(from .*\))?$|  (Downloading|Using cached) \S+ \([\d.]+ \w+\)$|` +
		`Requirement already satisfied: \S+ in .* \(from .*\) \(\S+\)$`
	aptStep = `Get:\d+ \w+://.* \[[\d,.]+ \w?B\]$|Selecting previously unselected package \S+\.$|Preparing to unpack \S+ \.\.\.$|` +
		`(Unpacking|Setting up) \S+ \(\S+\) \.\.\.$|\(Reading database \.\.\.( \d+%| \d+ files and directories currently installed\.\))?$`
	mavenStep = `(\[INFO\] )?Download(ing|ed) from \S+: \w+://\S+( \(.* at .*/s\))?$|Progress \(\d+\): [^:]*B$`
)

func hideBuild(l *log) {
	l.keepFrom(`FAILED: `)
	l.hideSteps(buildStep)
}

func hidePip(l *log) {
	if l.find(0, ` *(ERROR|error): `) == len(l.lines) { // otherwise the steps tell who wanted the package
		l.hideSteps(pipStep)
	}
}

func hideApt(l *log) { l.hideSteps(aptStep) }

func hideMaven(l *log) {
	l.keepFrom(`\[ERROR\]`)
	l.hideSteps(mavenStep)
}

// hideSteps keeps the last step of each row of them, since what follows may be about it.
func (l *log) hideSteps(step string) {
	isStep := starts(step)
	for _, i := range l.matching(step) {
		next := i + 1
		for next < len(l.lines) && l.text(next) == "" {
			next++
		}
		if isStep(l.text(next)) {
			l.set(routine, i)
		}
	}
}

const gitProgress = `(remote: )?((Enumerating|Counting|Compressing|Receiving|Writing|Unpacking) objects|Resolving deltas|Updating files): +` +
	`(\d+|\d+% \(\d+/\d+\))(, [\d.]+ \w+ \| [\d.]+ \w+/s)?(, done\.|, completed with \d+ local objects?\.)?$|` +
	`(remote: )?Total \d+ \(delta \d+\), reused \d+ \(delta \d+\)(, pack-reused \d+( \(from \d+\))?)?$|Delta compression using up to \d+ threads$`

func hideGit(l *log) { l.set(routine, l.matching(gitProgress)...) }
