package main

import "fmt"

const (
	noopBefore = "export function noop() { }"
	noopAfter  = "export function noop() { return undefined; }"
	mendAsk    = "your edits have made these notes stale"
)

// usesEveryPart checks each part of memo's hooks under one harness.
func (d driver) usesEveryPart(r *rig) {
	r.Write("check", check)
	r.wire(d)
	r.expectCaller(r.expectNoteAndLens(d.title, r.session(d, "go", noteThenLens(d)...)))
	r.Run("", "memo", "note", "noop has an empty body", "--evidence", noop+"#noop")

	file := r.path(noop)
	mend := []step{d.shell("sh check"), d.read(file), d.edit(file, noopBefore, noopAfter).saying("noop must return explicitly."), d.shell("sh check")}
	first := r.session(d, "Make the checks pass. "+rule, append(mend, d.shell("grep nonesuch check"))...)
	r.expect(sent(first, 0, "noop has an empty body"), "the first session gets its lens at start")
	if d.shortens {
		r.expect(sent(first, 4, "hid 300 ok") && sent(first, 4, "the last line matters") && !sent(first, -1, "case number 17"), "the model gets the shortened output")
	}
	if d.stay != nil {
		r.Run("", "git", "checkout", noop)
		first = r.model.play(mend[1:3], func() { d.stay(r, "go", func() bool { return sent(r.model.received(), -1, mendAsk) }) })
	}
	r.expect(sent(first, -1, mendAsk), "at the stop, it is asked about the note that its edit made stale")
	for _, c := range []struct {
		evidence string
		holds    bool
	}{
		{"ran:sh check", true}, {"ran:grep nonesuch check", false},
		{`said:"run the checks before a commit"`, true}, {`said:"` + mendAsk + `"`, false}, {`said:"noop has an empty body"`, false},
	} {
		err := r.Command("", "memo", "note", "It holds that "+c.evidence, "--evidence", c.evidence, "--type", "decision").Run()
		r.expect(c.holds == (err == nil), fmt.Sprintf("%s is evidence: %v", c.evidence, c.holds))
	}

	second := r.session(d, "go")
	r.expect(sent(second, 0, rule), "the second session is handed the user's rule")
	r.expect(sent(second, 0, "`sh check` failed, and passed after an edit to "+noop+"#noop"), "and the fix")

	const atFile = "BehaviorSubject keeps its last value after an error"
	r.Run("", "git", "checkout", noop)
	r.Run("", "memo", "note", atFile, "--evidence", "src/internal/BehaviorSubject.ts#BehaviorSubject.getValue")
	r.Env = append(r.Env, "MEMO_HOOKS_OFF=lens")
	third := r.session(d, "Does a closed Subject throw when emitting late?", d.shell("sh check"), d.read(r.path("src/internal/BehaviorSubject.ts")))
	r.expect(sent(third, 0, noteText), "a prompt brings its note")
	r.expect(!sent(third, 0, "must return explicitly") && sent(third, 1, "must return explicitly"), "the error, once it is back, brings its fix")
	r.expect(!sent(third, 1, atFile) && sent(third, 2, atFile), "reading a file brings its note")
	r.expectQuietLog()
}
