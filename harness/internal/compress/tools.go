package compress

import "strings"

func hideBuildSteps(l *log) {
	l.hideAll(`g?make(\[\d+\])?: (Entering|Leaving) directory `, routine)
	l.hideMany(`\[ *\d+(%|/\d+)\] (Building|Compiling|Linking|Built target|Generating) `, routine)
}

// hideExcerpts is for compilers and linters that underline the source below each
// finding. The first few excerpts stay.
func hideExcerpts(l *log) {
	const kept = 3
	underline, finding := starts(`[\s|]*[~^]+$`), starts(`\S+:\d+:\d+(: | - )`)
	n := 0
	for i := range l.lines {
		if !underline(l.text(i)) || !finding(l.text(i-2)) && (l.text(i-2) != "" || !finding(l.text(i-3))) || finding(l.text(i-1)) {
			continue
		}
		if n++; n > kept {
			l.hide(i-1, routine)
			l.hide(i, routine)
		}
	}
}

const packageSigns = `npm (http|timing) |Collecting \S|Requirement already satisfied: |Progress: resolved \d|` +
	`Get:\d+ \w+://|Preparing to unpack |(\[INFO\] )?Download(ing|ed) from \S+: |[0-9a-f]{12}: Pulling fs layer`

func hidePackages(l *log) {
	// These name a package, which may well be called http-errors.
	l.hideAll(`npm http (fetch GET (200|304)|cache) |npm timing |Collecting \S| *(Downloading|Using cached) \S+ \([\d.]+ \w+\)$|`+
		`Requirement already satisfied: |Get:\d+ \w+://|(\[INFO\] )?Download(ing|ed) from \S+: \w+://|`+
		`Selecting previously unselected package |Preparing to unpack |(Unpacking|Setting up|Processing triggers for) \S+ \(.*\) \.\.\.$`, scaffold)
	l.hideAll(`Progress: resolved \d|Progress \(\d+\): |\[\d/\d\] (Resolving|Fetching|Linking|Building) |\(Reading database \.\.\.|`+
		`\d+ packages? (is|are) looking for funding|  run .npm fund. for details|`+
		`[0-9a-f]{12}: (Pulling fs layer|Waiting|Verifying Checksum|Download complete|Pull complete|Already exists)$`, routine)
}

func hideGit(l *log) {
	l.hideAll(`(remote: )?(Enumerating|Counting|Compressing|Receiving|Writing|Unpacking) objects: |(remote: )?(Resolving deltas|Updating files): |`+
		`(remote: )?Total \d+ \(delta |Delta compression using |  \(use "git (add|restore|push|pull)`, routine)
	l.hideMany(` (create|delete) mode \d{6} `, scaffold)
	if l.has(`Fast-forward$|Merge made by `) { // otherwise the figures were asked for
		l.hideMany(` \S.* \| +(\d+ ?[+-]*|Bin .*)$`, scaffold)
	}
}

// hideLibraryFrames keeps the first frame of each stack trace, and those in the
// project that no earlier trace has shown.
func hideLibraryFrames(l *log) {
	isFrame := starts(`\s+(at \S.*(:\d+|<anonymous>|native|Native Method|Unknown Source)\)?( \{)?|❯ .*:\d+:\d+|\S.* \(\S+:\d+:\d+\)|node:\S+:\d+)$`)
	inLibrary := starts(`.*(node_modules[/\\]|node:|<anonymous>\)$|/rustc/|at (java\.base/|jdk\.|sun\.reflect|org\.junit|org\.apache\.maven))`)
	pythonFrame := starts(`  File ".*(site-packages|dist-packages|/lib/python3|<frozen ).*", line \d+`)
	goFrame := starts(`\t\S*/src/(runtime|testing|reflect)/\S+\.(go|s):\d+`)
	rustFrame := starts(` +\d+: \S`)
	seen := map[string]bool{}
	for i := range l.lines {
		switch text := l.text(i); {
		case l.lines[i].indent() == 0 || l.lines[i].hidden != shown:
		case isFrame(text) && isFrame(l.text(i-1)):
			if seen[text] || inLibrary(text) {
				l.hide(i, frame)
			}
			seen[text] = true
		case rustFrame(l.text(i-1)) && isFrame(text) && inLibrary(text) && !Alarming(l.text(i-1)):
			l.hide(i-1, frame)
			l.hide(i, frame)
		case goFrame(text) && i > 0 && starts(`(created by )?(runtime|testing|reflect)\.`)(l.text(i-1)):
			l.hide(i-1, frame)
			l.hide(i, frame)
		case pythonFrame(text):
			l.hidePythonFrame(i)
		}
	}
}

// hidePythonFrame keeps the last frame, which is where a traceback was raised.
func (l *log) hidePythonFrame(i int) {
	end := i + 1
	for end < len(l.lines) && l.lines[end].indent() > 2 {
		end++
	}
	for ; i < end && starts(`  File "`)(l.text(end)); i++ {
		l.hide(i, frame)
	}
}

// hideRepeatedBlocks cuts to its first line a block that was shown before, as when a
// runner lists its failures again.
func hideRepeatedBlocks(l *log) {
	const shortest = 4
	var seen []*line
	for i := range l.lines {
		if line := &l.lines[i]; line.hidden == shown && line.text != "" {
			seen = append(seen, line)
		}
	}
	first := map[string]int{}
	for i := 0; i < len(seen); i++ {
		at, known := first[seen[i].text]
		if !known {
			first[seen[i].text] = i
			continue
		}
		n := 1
		for at+n < i && i+n < len(seen) && seen[at+n].text == seen[i+n].text && seen[at+n].repeats == seen[i+n].repeats {
			n++
		}
		if n >= shortest {
			for _, line := range seen[i+1 : i+n] {
				line.hidden = repeat
			}
			seen[i].sequel = n - 1
			i += n - 1
		}
	}
}

// hideProgress keeps the last of each run of progress bars.
func hideProgress(l *log) {
	bar := compiled(`[█▉▊▋▌▍▎▏━░▒▓]{3}|\[[=#]*[=#>][ .\-]*\]|#{5}`).MatchString
	figure := compiled(`\d%|\d/\d`).MatchString
	isBar := func(text string) bool { return hasBarMark(text) && bar(text) && figure(text) }
	// A bar chart differs from line to line in more than its figures.
	label := func(text string) string { return compiled(`^[\pL\s]*`).FindString(text) }
	for i := range l.lines {
		if text, next := l.text(i), l.text(i+1); isBar(text) && isBar(next) && strings.TrimSpace(label(text)) == strings.TrimSpace(label(next)) {
			l.hide(i, routine)
		}
	}
}

func hasBarMark(text string) bool {
	return strings.ContainsAny(text, "█▉▊▋▌▍▎▏━░▒▓=#>")
}
