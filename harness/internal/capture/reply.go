package capture

import (
	"slices"
	"strings"
)

const (
	diagnosis cue = `\b(root cause|(the|real|actual|underlying|likely) (cause|culprit|reason|problem|issue|bug|bottleneck|leak|race|catch|trouble) (is|was|here|lies|comes|turn)|caused by|culprit|turn(s|ed) out|` +
		`smoking gun|upshot|the (offender|mismatch|failure|crash|regression) (is|was)|boils down to|originates (in|from)|bisect\w* (points|shows|lands)|what('s| is| was) (happening|going on)|a classic|race (condition|between)|silently|` +
		`(happens|happened|fails|failed|occurs|breaks|broke|hangs|leaks|crashes|flakes|is slow) (only )?(because|when|since|if)|(that|this|which)('s| is| was) (why|(what|where) (\w+ ){0,3}(caus|br[eo]|fail|trigger|mak|made|come|leak|goes)\w*)|(which|that|this) explains|` +
		`comes? (down to|from)|stems from|due to|(found|see|spotted) (it\b|the (\w+ )?(problem|issue|bug|cause|leak))|tracked it|traced (it|this)|narrowed it|gotcha|beware|watch out)\b|^(cause|diagnosis|findings?|conclusion|problem|bug|why|confirmed|caveat|aha|tl;dr|heads up|note that|now i (see|understand))\b|根本原因|根因|原因是|问题(在于|出在)`
	ruledOut cue = `\b(rul(ed?|es|ing) (\S+ ){0,4}out|red herring|dead end|not (the|a) (cause|culprit|problem|issue|factor|bug)|(isn't|wasn't|aren't) (the (cause|culprit|problem|issue)|involved|to blame|at fault)|` +
		`not (involved|to blame|at fault)|unrelated to|nothing to do with|(made|makes) no difference|(didn't|did not|doesn't|does not|won't) (help|work|fix|change anything|solve)|no (effect|luck)|changed nothing|made (it|things) worse|wild goose chase|non-starter|(i|we) (tried|abandoned|gave up on|can exclude)|i reverted .*, |^it('s not| isn't| wasn't) the|(so|means) (it|that|this)('s not| is not| isn't| can't be)|eliminated|innocent)\b|排除`
	decision cue = `\b(decided|decision|(i|we)('ve)? (chose|chosen|picked|opted|settled|rejected|recommend|went for)|(better|best|right) (fit|choice|option)|verdict|i kept .* over|(went|going|go|stay(ing)?|stick(ing)?) with|(i|we)('d| would) (use|pick|keep|choose|recommend|suggest)|recommendation|` +
		`trade-?offs?|deliberately|intentionally|on purpose)\b|^rejected\b|\b(we|i)('re|'m|'ll| are| will)? (keep|stay|stick|leav|not (us|mov|switch))\w*\b.*\b(because|since)\b|\bdeciding factor\b|\b(instead of|rather than)\b.*\b(because|since|so that|as it)\b|决定|选择`
	// explains is weaker, and counts only in the reply that ends a turn.
	explains cue = `\b(because|since|so (that|the|it|a|an|any|every|each|when|two|both|we|they)|, so|which means|otherwise|instead of|rather than|only (when|if)|must)\b|, so |因为|所以`
	inquiry  cue = `\b(why|how come|investigat\w+|diagnos\w+|debug|figure out|find out|look into|dig into|track down|root cause|what('s| is) (wrong|causing|going on|happening)|any idea|` +
		`should (we|i)|which (is|one|should|would)|is it (safe|possible|worth)|compare|evaluate|audit)\b|为什么|排查`
	// trouble is a request that reports a fault, so that what the reply says of the code explains it.
	trouble cue = `\b(bugs?|broken|breaks?|fail\w*|crash\w*|hangs?|flak\w+|leak\w*|slow|wrong|regress\w+|dies|times? out|timing out|(doesn't|does not|isn't|not|stopped) work\w*|twice|duplicates?|missing|stuck|[45]0\ds?)\b`
	// chore asks for a piece of work, and lookUp for what the code plainly says. Faults are told in too many ways to list.
	chore cue = `^((can|could|would) you |let'?s |i (need|want)( you)? (to )?|now |just )?(add|build|bump|change|commit|continue|convert|create|delete|document|drop|extract|finish|format|generate|implement|install|make|merge|migrate|move|open|port|push|put|` +
		`refactor|remove|rename|replace|run|set|split|start|swap|switch|translate|update|upgrade|use|wire|write)\b`
	lookUp cue = `^(what (does|do|is|are)|what's|where('s| is| are| do)|which file|how do i|remind me|show me|list)\b`
	// account tells what the agent did or how its checks went, which git and the hand-over have.
	account cue = `^(i('ve| have)? )?(also |then |just )?(\w+[^e\W]ed|wrote|made|ran|put|set|split|kept|left|built)\b|\b(tests?|suite|checks?|build|lint\w*)\b.{0,20}\b(pass\w*|green|clean)\b|^(it|they|\S+) now\b`
	// justifies is the reason for a piece of work, and not only its effect.
	justifies cue = `\b(because|since|otherwise)\b`
	// routine only sounds like a finding: a slip that the agent mends on its way, or a ticket's state.
	routine    cue = `\b(snapshots? (is|are) (out of date|outdated|stale)|issue (is|was) (now )?(closed|open|filed|linked)|i'll go with .* now|i (forgot|missed|mistyped|misspelled|accidentally)|my (typo|mistake|bad|(last |own )?edit))\b`
	retraction cue = `\b(i (was|guessed|(got|had|called|read) (it|that|this)) (wrong|mistaken|backwards)|(my|that) (\S+ ){0,2}(diagnosis|theory|guess|hypothesis|conclusion|explanation|answer|analysis) ((was|is) (wrong|incorrect|mistaken|off)|(doesn't|does not|didn't) hold)|` +
		`i (misread|misdiagnosed|misjudged|(wrongly |incorrectly )?blamed|stand corrected|retract|spoke too soon)|(ignore|disregard|forget|contrary to) (what i (said|told)|my (earlier|previous|last))|scratch that|i take (that|it) back)\b|(\bnot|n't) .{1,40} after all[.,:;!]|^correction\b`

	// remains is clear wherever it is found, and mayRemain only in a turn that changed files.
	remains cue = `^(still )?(remaining|left|to ?-?do|outstanding|pending|unfinished|deferred|blocked|in progress|open|known gaps|up next|next( steps?| up)?|follow-?ups?|not (yet )?(done|started|finished|covered)( yet)?)( work| items?| tasks?| steps?)?( \(.*\))?( ?[:—–]| -|$)|` +
		`\b(what('s| is)? (still )?(left|remain(s|ing))|(left|remains?|still|yet) to (do|be|go)|remaining (work|steps?|tasks?)|next steps? (is|are|would|will)|for (the )?next (session|time)|i (have )?(stopped|paused)( (here|at|before|after|there|short|because|partway|midway)|[.,:])|stopping (here|at|before)|` +
		`(didn't|did not|haven't) (get|got|gotten) (a?round )?to|(i|we) ran out of|(couldn't|could not|wasn't able to|didn't) (finish|complete|convert|port|migrate)|still outstanding)\b|^(\[ \]|❌|⬜|⏳)|剩下|剩余|还没|还需要|待办|下一步`
	mayRemain cue = `\b(not covered|i skipped|i('ve)? left .* (for (now|later)|as is)|you('ll| will)? (still )?need to|(things?|pieces?|parts?|what's|what is) (is |are |still )*missing|(only )?(half|partly|partially)[ -]\w+ed|` +
		`the last (piece|step|part) is|(is|are) for (tomorrow|later)|still (needs?|ha(s|ve) (to|no|the old)|to|uses?|calls?|imports?|references?|fail\w*|missing|pending|open|on|unwritten|red|broken|a stub)|(not|n't|no)\b.{0,80}\byet|(are|is|\d+) remaining|remaining .*\b(are|is|needs?)|remains?( (to|in|on|open|undone)\b|[.:,]|$)|(is|are|comes?) (next|left)|\d+ (\w+ )?(left|to go)([.:,]|$| \(| to )|todo|that leaves|` +
		`(haven't|have not|hasn't been|has not been) (\w+ed|done|run|written|begun)|(is|are) (not done|untouched|unfinished|stubbed|outstanding|pending)|needs? (to be \w+|updating|doing|migrating|porting|converting)|blocked (on|by))\b|^(next|after that|then we)[ ,]|^once .*, |n't\b.{0,80}\byet\b`
	noneRemains cue = `\b(no|nothing|none|zero|0)\b[^,;]{0,40}\b(left|remain\w*|outstanding|pending|to do)\b|^(remaining|left|to ?do): (none|nothing)|\b(the|all) (last |\w+ )?remaining\b.*\b(done|now)\b|` +
		`^(i('ve| have)? )?(\w+ed|did|wrote) (all )?(of )?the (last |\w+ )?remaining\b|\bno longer needs?\b|\bremains? (unchanged|the same|intact|green|valid|compatible)\b|\b(haven't|have not|not) (changed|edited|modified|touched|made) any|\b(haven't|not|n't) (been )?(committed|pushed)\b`
	progress cue = `\b\d+ ?(of|/|out of) ?(the )?\d+\b.{0,40}\b(done|complete|finished|\w+ed)\b|\b(done|finished|\w+ed) \d+ (of|out of) (the )?\d+\b|^(done|completed?|finished|progress|changed|changes( made)?)( so far)?( \(.*\))?(:|$)|^so far\b|^(\[x\]|✅)`
	finished cue = `\b(done|complete[d]?|finished|fixed|implemented|resolved|all set|that's (all|everything|the last)|(tests?|suite|checks?|everything|build) (now |all |still )?(pass\w*|(is|are) green)|all (\d+ )?(pass\w*|green)|\d+ passed)\b|^(added|updated|removed|changed|renamed)\b|完成`

	intent cue = `^(now|next|first|then)\b|\b(i'll|i will|i need to|let me|let's)\b|^\w+ing `
	guess  cue = `\b(maybe|perhaps|might|could be|may be|possibly|probably|i (suspect|wonder|think|guess)|my (\w+ )?(guess|hunch|hypothesis|theory)|(to|let's|let me) (see|check|rule))\b`
	// chatter says what the agent is about to do, offers, or is only polite.
	chatter cue = `^(ok(ay)?|sure|great|good|perfect|thanks|thank you|you're welcome|no problem|got it|understood|noted|will do|sounds good|bye|alright|right|yes|glad|happy to|sorry)\b[\w ,']{0,20}[.!]*$|^(noted|understood|got it)\b|` +
		`^((now|first|ok(ay)?),? )?(let me|let's (look|see|check|start|run)|i('ll| will| am going to|'m going to) (now |first )?(look|check|read|start|run|search|take|open|remember|keep (that|this)))\b|` +
		`\b(let me know|want me to|would you like|shall i|say the word|from now on|going forward)\b|^(no (files|code|changes|edits) (were|was|made|changed)|i (haven't|didn't|have not|did not) (changed?|edit(ed)?|modif(y|ied)|touch(ed)?|ma[dk]e) any)`
	readAccount cue = "^(i('ve| have)? )?(also |first |then |just )?(read|re-read|opened|looked (at|through)|skimmed|went through|reviewed) (through )?((`[^`]+`|\\S+[./]\\w+|the|files?|code|source|and|both|all|of|\\d+)[, ]*)+[.:]?$|^files (i )?(read|examined|reviewed)\\b"
)

// A message is what the agent said at once, sorted.
type message struct {
	remaining []sentence
	progress  []sentence // that says how far the work has come
	rest      []sentence
}

// readMessage sorts a message. Working says that its turn may have changed files.
func readMessage(text string, working bool) (m message) {
	var dropped []sentence
	all := slices.DeleteFunc(sentences(text), func(s sentence) bool { return s.quoted })
	var section, run *[]sentence // what a heading, and the sentence before, were sorted as
	for i, s := range all {
		concludes := isConclusion(s.text)
		var into *[]sentence
		switch {
		case readAccount.in(s.text):
			into = &dropped
		case noneRemains.in(s.text) && !remains.in(s.text) || noneRemains.in(s.text) && len(s.text) < 60:
		case remains.in(s.text) || working && !concludes && !s.item && mayRemain.in(s.text):
			into = &m.remaining
		case chatter.in(s.text) && !concludes || strings.HasSuffix(s.text, "?") && !s.item:
			continue
		case progress.in(s.text):
			into = &m.progress
		case s.heading || s.introduces() && !s.item || concludes && !s.item:
		case run != nil && (s.item || all[i-1].introduces() || run == &m.remaining && s.paragraph == all[i-1].paragraph && !finished.in(s.text)):
			into = run
		case section != nil:
			into = section
		case working && !concludes && mayRemain.in(s.text):
			into = &m.remaining
		}
		if s.heading {
			section = into
		}
		if !s.item || s.introduces() {
			run = into
		}
		if into == nil {
			into = &m.rest
		}
		*into = append(*into, s)
	}
	return m
}

func isConclusion(text string) bool {
	return diagnosis.in(text) || ruledOut.in(text) || decision.in(text)
}

// isFirm is true of a conclusion that is more than a guess, or a plan to reach one.
func isFirm(s sentence) bool {
	const plan cue = `^((now|next|first|ok(ay)?),? )?(let me|let's|i('ll| will| need to| want to|'m going to)) (\w+ )?(find|look|check|see|rule|dig|trace|confirm|figure|investigate|understand)\b`
	return isConclusion(s.text) && !guess.in(s.text) && !plan.in(s.text) && !routine.in(s.text)
}

// isReason is true of a sentence that explains more than what an edit does.
func isReason(s sentence) bool {
	return explains.in(s.text) && !routine.in(s.text) && (!account.in(s.text) || justifies.in(s.text))
}

// isStatement is true of a sentence of some length on how things are.
func isStatement(s sentence) bool {
	return !s.item && len(topic(s.text)) >= minTopic && !account.in(s.text) && !intent.in(s.text) && !guess.in(s.text) && !routine.in(s.text)
}

// isFinding also takes a sentence that explains what some code does.
func isFinding(s sentence) bool {
	const fewest = 8 // terms, if it names no code
	specific := strings.Contains(s.text, "`") || len(topic(s.text)) >= fewest
	return isFirm(s) || specific && isReason(s) && !guess.in(s.text) && !intent.in(s.text)
}
