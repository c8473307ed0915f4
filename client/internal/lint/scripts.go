package lint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph/lang"
)

// invocation is a command that runs a script.
type invocation struct {
	mention          // the script's name
	files   []string // the names of the manifests that may define it
	// mayBeProgram is true of `pnpm vitest`, which also runs built-ins and installed programs.
	mayBeProgram bool
	elsewhere    bool // it has flags, which may pick another package or folder
	omitsRun     bool
}

func invocationOf(words []mention) (invocation, bool) {
	var in invocation
	var args []mention
	for i := 1; i < len(words) && words[i].Text != "--"; i++ {
		switch text := words[i].Text; {
		case slices.Contains([]string{"-f", "--file", "--justfile", "--taskfile", "--if-present", "-g"}, text):
			return in, false
		case slices.Contains([]string{"--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "--workspace", "workspace"}, text), text == "-w" && words[0].Text == "npm":
			in.elsewhere = true
			i++
		case strings.HasPrefix(text, "-"):
			in.elsewhere = true
		case !strings.Contains(text, "="):
			args = append(args, words[i])
		}
	}
	verb := ""
	if len(args) > 1 && slices.Contains([]string{"run", "run-script", "task"}, args[0].Text) && !slices.Contains([]string{"make", "just", "task"}, words[0].Text) {
		verb, args = " "+strings.TrimSuffix(args[0].Text, "-script"), args[1:]
	}
	if len(args) == 0 || !isScriptName(args[0].Text) {
		return in, false
	}
	in.mention = args[0]
	in.omitsRun = verb == "" && slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "composer"}, words[0].Text)
	switch command := words[0].Text + verb; command {
	case "npm":
		in.files, in.mayBeProgram = []string{"package.json"}, true
		return in, in.Text == "test" || in.Text == "start"
	case "npm run", "pnpm run", "pnpm", "yarn", "yarn run", "bun", "bun run":
		in.files = []string{"package.json"}
		in.mayBeProgram = command != "npm run" && command != "pnpm run" && !strings.Contains(in.Text, ":")
		return in, verb != "" || !isBuiltIn(command, in.Text)
	case "composer", "composer run":
		in.files, in.mayBeProgram = []string{"composer.json"}, verb == ""
	case "deno task":
		in.files = []string{"deno.json", "deno.jsonc", "package.json"}
	case "make":
		in.files = []string{"Makefile", "makefile", "GNUmakefile"}
	case "just":
		in.files = []string{"justfile", "Justfile", ".justfile"}
	case "task":
		in.files = []string{"Taskfile.yml", "Taskfile.yaml"}
	case "poe":
		in.files = []string{"pyproject.toml"}
	}
	return in, in.files != nil
}

func isScriptName(text string) bool {
	return text != "" && isWordByte(text[0]) && text[0] > '9' && !strings.ContainsAny(text, "./*{[") && !strings.HasSuffix(text, ":")
}

// isBuiltIn lists the commands that are also common names of scripts.
func isBuiltIn(program, name string) bool {
	return program == "bun" && (name == "test" || name == "build") ||
		slices.Contains([]string{"install", "publish", "version", "pack", "audit", "update", "link", "deploy", "setup"}, name)
}

func (l *linter) checkScript(words []mention, hasMoved bool) {
	in, ok := invocationOf(words)
	if !ok {
		return
	}
	var all, former []string
	for _, name := range in.files {
		all = append(all, slices.DeleteFunc(l.now.Ending(name), lang.Vendored)...)
		former = append(former, slices.DeleteFunc(l.past.Ending(name), lang.Vendored)...)
	}
	// The nearest manifest decides, unless the text may mean another.
	nearest := nearestOf(all, in.doc.dir())
	defining := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !l.manifest(l.now.current(file)).has(in.Text) })
	if len(defining) > 0 {
		if slices.Contains(defining, nearest) || hasMoved || in.elsewhere || len(l.impliedFolders(in.mention)) > 0 || nearest == "" {
			return
		}
		former = []string{nearest}
	}
	if lost, found := l.lastDefining(former, in.Text); found {
		wasNamed := l.past.firstWith(in.doc, in.doc.Source[words[0].Offset:in.Offset+len(in.Text)]) < lost.step
		if (wasNamed || len(defining) == 0 && !in.mayBeProgram) && !l.mayProvide(all, in) && l.claims(in.mention, lost.step) {
			l.report(in.mention, l.scriptFinding(in, lost))
		}
		return
	}
	isOpen := slices.ContainsFunc(all, func(file string) bool { return l.manifest(l.now.current(file)).open })
	if len(defining) > 0 || nearest == "" || isOpen || in.mayBeProgram || hasMoved && len(all) == 1 || !in.isCommandClaim(words[0]) {
		return
	}
	f := Finding{Kind: Script, Reason: "is not in " + nearest}
	limit := len(in.Text) / 4
	for _, name := range slices.Sorted(maps.Keys(l.manifest(l.now.current(nearest)).scripts)) {
		if distance := levenshtein.ComputeDistance(name, in.Text); distance <= limit {
			f.Suggestion, limit = name, distance-1
		}
	}
	l.report(in.mention, f)
}

// isCommandClaim asks less than isPlainClaim, since the words around a command say
// what it does, such as "generate" or "create".
func (in invocation) isCommandClaim(program mention) bool {
	c := cues.Get()
	isSentence := in.block.Language == "" && program.Text == "make" && slices.Contains([]string{"sure", "a", "the", "it"}, in.Text)
	return !isSentence && !in.isDiary() && !in.maySayGone() && !in.under(c.plan, true) && !says(c.unsure, in.Before+" "+in.After) && !c.placeholder.MatchString(in.Text)
}

// mayProvide allows for a script that became a program of a dependency, or went to an included file.
func (l *linter) mayProvide(manifests []string, in invocation) bool {
	for _, file := range manifests {
		text := l.past.text(l.now.current(file))
		isDependency := strings.Contains(text, `"`+in.Text+`":`) || strings.Contains(text, "/"+in.Text+`":`)
		if in.mayBeProgram && isDependency && !l.manifest(l.now.current(file)).has(in.Text) {
			return true
		}
	}
	if !slices.ContainsFunc(manifests, func(file string) bool { return l.manifest(l.now.current(file)).open }) {
		return false
	}
	return slices.ContainsFunc(l.now.paths, func(file string) bool {
		isIncluded := hasExtension(file, ".mk .make .just") || strings.Contains(strings.ToLower(file), "taskfile") || strings.HasPrefix(path.Base(file), "Makefile.")
		return isIncluded && indexWord(l.past.text(l.now.current(file)), in.Text[strings.LastIndexByte(in.Text, ':')+1:]) >= 0
	})
}

func nearestOf(files []string, dir string) string {
	for _, folder := range refs.Readings(".", dir) {
		if i := slices.IndexFunc(files, func(file string) bool { return path.Dir(file) == folder }); i >= 0 {
			return files[i]
		}
	}
	return ""
}

// lastDefining returns the latest edit that took a script from one of the manifests.
func (l *linter) lastDefining(files []string, name string) (last edit, found bool) {
	for _, file := range files {
		edits := l.past.edits[file]
		for _, e := range slices.Backward(edits[max(len(edits)-maxVersions, 0):]) {
			if found && e.step < last.step {
				break
			}
			if strings.Contains(l.past.text(e.before()), name) && l.manifest(e.before()).has(name) && !l.manifest(e.after()).has(name) {
				last, found = e, true
			}
		}
	}
	return last, found
}

// scriptFinding takes a script for renamed if one new script has its commands.
func (l *linter) scriptFinding(in invocation, lost edit) Finding {
	before, now := l.manifest(lost.before()).scripts, l.manifest(l.now.current(lost.Path))
	var heirs []string
	for name, body := range l.manifest(lost.after()).scripts {
		if _, isOld := before[name]; !isOld && body != "" && body == before[in.Text] && now.has(name) {
			heirs = append(heirs, name)
		}
	}
	if len(heirs) != 1 {
		return l.past.happened(Script, lost.step, "removed from %s", lost.Path)
	}
	f := l.past.happened(Script, lost.step, "renamed to %s", heirs[0])
	f.Suggestion = heirs[0]
	if in.omitsRun { // the new name may be that of a built-in command
		f.Suggestion = "run " + f.Suggestion
	}
	if isScriptName(heirs[0]) && !strings.ContainsAny(heirs[0], " \t\n`$;&|<>()'\"\\") {
		f.edits = []replacement{{in.Offset, in.Text, f.Suggestion}}
	}
	return f
}
