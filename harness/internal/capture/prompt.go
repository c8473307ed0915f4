package capture

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A rule is served in every later lens, so these cues would rather miss one than take
// a passing instruction, or someone else's words, for one.
const (
	lead cue = `^((please|pls|and|but|so|also|oh|ok|okay|btw|by the way|note|important|fyi|ps|thanks|no|nope|actually|wrong|hey|ugh|again|seriously|` +
		`(one (more |last |other )?|small |minor )thing( though)?|heads up|(that's |looks )?(fine|good|great),? but|for the record|just so you know|keep in mind( that)?|i('ve)? changed my mind|scratch that|on second thoughts?)\b[,:!.]? *[-—–]? +|(不对|不|另外|还有)[，,]\s*|请)*`
	clauseBreak cue = `[,;] +(and|but|also|oh and) +|; +| +[-—–]+ +| +and +(?:from now on|going forward|please never|don't ever)`

	// lasting says in so many words that a sentence outlasts the task.
	lasting cue = `\b(from now on|from here on|going forward|henceforth)\b|^(in (the )?future|for (the )?future|(note )?for next time|as a (general )?(rule|thing|habit)|in general|general note|(for|in) (any|every)thing you write)\b|` +
		`\bin (the )?future[.!]*$|\b(in|for) (all )?future (sessions|work|changes|prs|commits)\b|` +
		`^(a |my |our |new |one )?(standing|house|general|ground|team|permanent|hard|new|project|repo) (rule|convention|policy)\b|^(a |my |one )?(standing|general|permanent) (instruction|preference|request)\b|^the (rule|convention) (here|in this \w+) is (no|to|that|never|always) |^(my |our )?(rule|convention|policy)( here| of thumb| for [\w ]+)?( is\b|:)|` +
		`^remember( that|:|,) |^remember to (always|never) |^my preference( is |:)|^make it a (habit|rule) |^(don't|do not) use \S+ any ?more\b|^next time,? |, (always|ever)[.!]*$|\bin general[.!]*$|^记住|以后(都|请|不要|别|要|一律|用)|从现在(起|开始)`
	// habit states what the user or the team does.
	habit cue = `^i( always| generally| usually| strongly| much| really| now| actually)? prefer |^i (always|never|don't ever) (want|use|like) |^(this|our) (repo|project|codebase) uses \S+(,| and)? (not|never|instead of) \S+$|^we're an? \S+ shop, (don't|never|use) |^we (squash|rebase)\S*( merge)? (here|in this \w+)|^(stop|don't|no) .*, (i never want|ever\b)|` +
		`^((here|in (this|our) \w+),? )?we ((always|never|only) (use|write|run|commit|push|merge|rebase|squash|put|keep|name|add|edit|touch|deploy|store|mock|import|allow|pin|ship|support|want|review|test|\pL+ .*\b(here|in this \w+))\b|` +
		`(don't|do not) (ever |use |allow )|prefer |use .+(,| and)? (not|instead of|never) |use .+ (here|in this \w+))|` +
		`^i (really )?(hate|can't stand|don't like) (it )?when you |^i like my (commits|commit messages|prs|functions|tests|answers|diffs) (small|short|brief|terse|atomic|plain|to|in|with)\b|^(you )?(never|don't) .*, i (always )?(do|handle) \w+ myself|` +
		`^in (this|our) (repo|project|codebase),? i (want|like|expect) (all )?(tests|commits|functions|comments|imports|prs) (to|in|kept|written|named) |^we (don't|do not) (do|mock|commit|push|squash|rebase|edit) .*\b(here|in this (repo|project|codebase))\b|^(around here|on (this|our) team),? we (don't|always|never|only|use) |` +
		`^it's (my|our) (rule|policy|convention) to |^(我(更)?(喜欢|偏好)|我们(只|都|从不|不)(使)?用)`
	// command is a rule or a requirement, depending on what it is about.
	command cue = `^((in|for|on|across|when|whenever|before|after|if) [^,]{3,60},? )?(please )?(you should |you must |make sure (to|you) |i(( want|'d like) you to|'d rather you) )?` +
		`((always|never)(,? ever)?,? \pL+ \S|(don'?t|do not) ever )|^if you ever [^,]+, (ask|tell|check with) |^(whenever|every time|any time) you [^,]+, |^under no circumstances |^(总是|永远|一律)`
	// standard is a command in the passive voice.
	standard cue = `^(in (this|our) \w+,? )?(\S+ ){1,3}(should|must|is|are) (always|never) `
	obliges  cue = `\b(should|must)\b`
	// order has a verb that tells the agent what to do, after any framing. "Always the same error" has none.
	order cue = `(^|[,:;] |\b(on|forward|future|always|never|ever|please|just|only|don'?t|not|you|you to|we|i|should|must|circumstances|habit to|remember to) )` +
		`(add|annotate|answer|ask|assume|avoid|base|branch|build|bump|call|catch|change|check|cite|commit|confirm|create|declare|default|define|delete|deploy|disable|do|document|edit|end|explain|export|` +
		`favou?r|follow|force|format|give|go|handle|hard-?code|import|include|indent|install|keep|leave|let|limit|link|lint|list|log|make|mark|mention|merge|mock|modify|name|open|pass|pin|place|prefer|prefix|print|pull|push|put|` +
		`read|rebase|rebuild|regenerate|remove|reply|respond|run|show|sign|skip|sort|spell|split|squash|start|stick|stop|store|summari[sz]e|swallow|tag|talk|tell|test|touch|treat|type|update|use|validate|verify|wait|want|work|wrap|write)\b|(^|, |always |never )be |^(no|don'?t) |\p{Han}`
	// prescribes says where things belong, or what each must have.
	prescribes cue = `^(in (this|our) \w+,? )?(\S+ ){1,4}((go(es)?|lives?|belongs?) (in|under|next to|beside|through)|(gets?|needs?) (a new|its own|their own)|must) `
	// routinely is a habit to keep or to break, unless it comes with a task.
	routinely cue = `^(every|any) (\S+ ){0,2}(change|commit|pr|pull request|fix|feature) (gets|needs|must have|comes with) (an?|its own) |^(run|update) .+ before (every|any) (commit|push|pr)\b|^stop (adding|putting|editing|using) `
	// affirms makes a rule of the words before it.
	affirms cue = `[,;.!(—–-] *(and )?((that|this|it)('s| is) (a|the|our|my) (\w+ )?(rule|convention|policy|preference)( here| of mine| (in|for) (this|all|every) [\w ]+| going forward)?|` +
		`(that|this|same) (goes|applies|holds) ((for|to|in) (all|every|any) [\w ]*(repo|project|session)s?|everywhere|from now on|going forward)|(please )?remember (that|this)( for next time| going forward| from now on)?|` +
		`i mean (that|this) (in general|generally|always)|not just (today|now|this (time|once))|every (single )?time|no exceptions|ever)([,.!)]|$)`
	// politely asks for something, and its question mark asks nothing.
	politely   cue = `^(can|could|would|will) you (please )?((always|never|stop) .*|.* (from now on|going forward))\?$`
	imperative cue = `^((in|for|on|across|whatever|whichever|no matter) [^,]{3,40},? )?(please )?(use|don't|do not|no|never|avoid|keep|write|prefer|only|stop using|run|put|ask)\b|^(whatever|whichever|no matter) [^,]+, (skip|give|be) `
	// absence starts with a "no" that may only report what is not there.
	absence    cue = `^(in [^,]+,? )?no .*\b(yet|are|is|were|was|run|ran|found|errors|need|pass)\b|^no (tests?|ci|lint\w*|lockfile|git) (in|for|on) `
	bans       cue = `^(in [^,]+,? )?(don't use|do not use|avoid|prefer) `
	correction cue = `^(no|nope|wrong|actually)[,.!:] +(please )?(use .+ (not|instead of|rather than) |(don't|do not) use .+ use )|^不对[，,].*(不要|别)用`

	thisRepo   cue = `\b(in|for|on|across|throughout) (this|our) (whole |entire )?(repo|repository|project|codebase)\b|这个(项目|仓库)`
	everywhere cue = `\b(all|any|every|each)( one)?( of)?( my| our| the)?( other| future)?( \w+)? (repos?|repositor(y|ies)|projects?|codebases?)\b|\bmy other (repos|projects)\b|\b(repo|project|here) (or|and) (any|every|all) other|` +
		`\bacross (my )?(repos|projects)\b|\b(not (just|only)|regardless of|no matter|whatever|whichever) (in |for )?(here|(this|the|which|what) (one|repo|project)|repo|project)\b|` +
		`\b(everywhere|wherever) (i|we|you) work\b|^everywhere\b|\b(applies|goes|holds|that's) (for )?(everywhere|globally)\b|\bglobal (rule|preference)\b|所有(的)?(项目|仓库)`
	team cue = `\b(we|our|this (repo|repository|project|codebase))\b|我们|项目`

	// workflow is how work is done.
	workflow cue = `\b(commit\w*|push\w*|rebas\w+|squash\w*|branch\w*|prs?|pull requests?|git|lint\w*|formatter|gofmt|prettier|ruff|black|mypy|tsc|vet|typecheck\w*|` +
		`(run|write|add|skip|delete|disable)\w* (\S+ ){0,3}tests?|p?npm|yarn|bun|pip|uv|poetry|pytest|jest|vitest|make \w+ before|dependenc\w+|lockfile|changelog|docstrings?|comments?|type (hints|annotations)|` +
		`in tests|(now on|forward),? (new |unit |all )?tests|(named|default) exports|when you|tabs|indent\w*|semicolons|emojis?|generated|vendor\w*|migrations?|by hand|deploy\w*|(ask|tell|show|check with) me|asking|(answer|reply|respond) in)\b|提交|测试|注释|回答`
	// craft is how code and answers are written.
	craft cue = `\b(code|tests?|functions?|methods?|class(es)?|variables?|nam(es?|ing)|imports?|exports?|types?|typed|errors?|exceptions?|docs|documentation|style|quotes|spaces|\w+[_ ]?case|lines|loops?|returns|` +
		`components?|hooks|async|const|mocks?|librar(y|ies)|packages?|modules?|helpers?|handlers?|files|secrets|diffs?|answers?|repl(y|ies)|responses|summar(y|ies)|explanations?|english|releases?|ci|sql|schema|logging|todos?)\b|\p{Han}`
	// behaviour is what the program being written does.
	behaviour cue = `\b(always|never|should|must|ever) (return|throw|raise|respond with|retry|render|display|hide|cache|show (a|an|the)|emit|redirect|reject|exit|fall back|default to|exceed|send|round|sort)\b|\breturn (a |an )?(http )?\d{3}\b|` +
		`\b(commit (hash|sha|id|the (transaction|order|offset))|push (a |the )?(notification|event|message|update)s?)\b`
	// particular points at a thing of the task at hand.
	particular cue = `\b(the|this|that|these|those|it|its|them)\b`

	builds cue = `^(add|build|implement|create|update|write|port|convert|migrate) `
	// tooling is a task whose requirements sound like rules of work.
	tooling cue = `^(write|add|create|build|implement|make) .{0,40}\b(script|hook|workflow|action|job|bot|tool|pipeline|command|cli|(function|program) that)\b`

	passing cue = `[?？]|\b(for now|this time|today|tonight|tomorrow|right now|this once|might|maybe|in (the )?future,? (we|it|this|the|there)|temporarily|until|during th\w+|while (the|i|we|it)('\w+| \w+ (is|are))|` +
		`this (task|session|chat|conversation|thread|demo|pr|branch|ticket|change|one|fix|refactor|week|sprint|case|file|function|endpoint|script|feature)|never mind|will (fail|break)|and now|always (want to|nice|good|glad|fun)|(yet|then)[.!]*$|for this[.!]*$|for the demo|` +
		`(always|never) (\pL+[^s\W]s|\pL{3,}ing|\pL{2,}[^e\W]ed|used|seen|been|had|heard|got|saw|thought|knew|ran|did|forget to mention|run (into|out))\b|get a chance|so (you can )?(why|how|remove|delete|update|fix|drop)|i('ll| agree)|and (the|it)\b.* (hangs|fails|breaks|crashes|gives))\b|暂时|这次|总是(报错|失败)|` +
		`^i prefer (your\b|option|the\b|to (wait|see|leave)|\w[.!]*$)|^(what if|how|why|what|is|should|suppose)\b|^remember (that )?(i|you) \w+ed\b|\bwe \w+ed (last|yesterday|earlier)\b`
	vague    cue = `\b(do|does|use|like|prefer|touch|change|run) (this|that|it|them|those|these|the (other|first|second|latter|former)( \w+)?)( one)?( again)?([,.!]|$| (instead|not|over|from now on)\b)`
	forThis  cue = `^(for|in|on) this \w+,`
	switched cue = `\b(switched|moved) to\b`
	// takesBack is a word after a rule that makes it a joke, or one for now.
	takesBack cue = `\b(just kidding|kidding|jk|lol|said no one|i disagree|was too strong)\b|^((but|well),? )?(only|just|at least) (for|until|this|today|while|during)\b|^for now[.!]*$`

	// rulesFollow introduces a list of the user's own rules.
	rulesFollow cue = `\b(from now on|going forward|(standing|house|ground|general|my|our|team) (rules|conventions|preferences)|(rules|conventions) (for|in) (this|the|all|every) (\w+ )?(repo|project|codebase)s?|to remember)\b|^remember\b`
	// handlesText is a request to work on a text, which is then not the user's own word.
	handlesText cue = `^((can|could|would) you )?(please )?(translate|proofread|rephrase|reword|paraphrase|summari[sz]e|spell-?check|(fix|check|correct) (the )?(grammar|spelling|wording|typos? in this)|` +
		`(rewrite|review|critique|shorten|polish|improve|explain) (this|these|the following|the above|my) ?(\w+ )?(text|sentence|paragraph|message|email|rules?|guide\w*|prompt|draft|line|description|[:.]|$))|` +
		`^(write|draft|compose) (me )?an? (\w+ )?(email|message|announcement|memo|post|tweet|haiku|poem|story|article)\b|^(tell|remind|email|message) (the|my|our|everyone)\b|^(for example|for instance|e\.g\.)|` +
		`\bsystem prompt\b|^((can|could|would) you )?(put|turn|say|add|append|insert|format|copy) (this|these|the following) (in(to)?|lines?|sentences?|text|rules?|to)\b|\b(how (do|would) (you|i) say|pretend|role-?play|imagine)\b|翻译`
	anecdote cue = `\b(in|at) my (last|old|previous) (job|company|team)\b`
	ownWords cue = `\bwhat i (said|wrote)\b`
	backHere cue = `^(here|in (this|our) \w+),? (i|we) `
	reported cue = anecdote + `|^this (came|is from)\b|^here('s| is| are) (the|an?|what|some) (\S+ ){0,2}(ticket|issue|review|feedback|spec|email|message|thread|guide\w*|notes|comments?)\b|^(from|per) (the|their|an?) [\w ]*(guide\w*|docs?|wiki|readme|handbook)\b|` +
		`^\pL+( \pL+)? +\(?((today|yesterday) at )?\d\d?:\d\d( ?[ap]m)?\)?$|^(commit [0-9a-f]{6,}|author: )|\b(suggest(ed|s)|recommend(ed|s)) (this|these|the following)\b|\b(says?|said|wrote|writes|reads|told (me|us)|according to|pasted?|pasting|forwarded|quoting|copied from|got this|found this|sent (me|us|this|over))\b|\b(their|his|her) (\S+ ){0,2}(guide\w*|rules|standards|docs?|readme|message|email|comments?|notes|prompt)\b|^(from|subject): |^\[?\d\d?:\d\d|^@?\w+ +\[?\d\d?:\d\d`
	pointsBack  cue = `\b(the above|above (text|is|was)|(that|this)('s| is| was) (from|what)|(translate|proofread|rephrase) (that|it)|do you agree|is (that|this) (good|right|true|sound))\b`
	asksOpinion cue = `^(thoughts|agreed?|what do you think|which is better|what does (this|that) mean)\?|^(is|are|does|do) (this|that|these)\b.*\b(rules?|policy|advice|sentences?|sound \w+|make sense)\?`
	textNext    cue = `\b(next|following) messages?\b|\b(everything|whatever|anything) i (say|type|send|write)\b|\bi('ll| will|'m going to) (paste|send)\b`
	asksForText cue = `\b(paste|send( me)?|share|give me) (it|the|your)\b.{0,30}\b(text|here|sentence|message|email|draft|over)\b`
	speaker     cue = `^[\w@.-]+( [\w.-]+)?: `
	openingTag  cue = `^<\w[^>]*>[^<]*$`
	closing     cue = `["”]|</\w`
	quotation   cue = `"[^"]*\s[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|(^|\s)'[^']*\s[^']*'(\W|$)`

	choice      cue = `\b(decided|decision|settled on|(let'?s|we'll|we're|we will) (go|going|stick|sticking|stay|staying) with|we('re| are) not (going to|doing|using|moving))\b|^(ok(ay)?,? )?go with\b`
	putsOff     cue = `\b(leave|save|park|do|tackle|finish)\b.+\b(tomorrow|for later|next (time|session|week)|another day)\b`
	didIt       cue = `\b(i|we)('ve| have)? (already |just )?(finished|completed|wrapped up|took care of|did the rest of)\b|\b(is|are) (already |all |now )?(done|finished)( now)?([,.!]|$)`
	partly      cue = `\b(half|part(ly)?|some|most(ly)?|first|but|except|still|almost|nearly|not|once|when|until|if|after|(do|finish) the|continue)\b`
	takesStock  cue = `\b(stop|wrap|pause|status|where (are|do) we|left|remain\w*|summar\w+|recap|hand-?(off|over)|tomorrow|(have|need|got) to (go|run|leave|head)|gotta|for (today|now)|call it|lunch|meeting|out of time|later)\b`
	followsOn   cue = `^(that|it|this|agreed|ok|okay|so|and|but|no|yes|yeah|hmm+|what about|let's|then|right|are you sure|still|could it|can it|which|go with|why not)\b`
	changesMind cue = `\b(changed? (of|my) mind|scratch that|on second thoughts?|change of plans?|no longer|any ?more|(we're|we are|we've|i'm|i've) (switch|mov)\w+)\b`
	withdrawal  cue = `^(you can |let's |just )?(forget|drop|ignore|scrap|disregard|cancel|remove|never mind|i take back) (about )?(what i (said|told you)|(the|that|my) (\S+ ){0,4}(rule|preference))\b|` +
		`\b(rule|preference)\b.*\b(no longer (applies|holds)|doesn't apply any ?more)|^(you (don't|do not) (need|have) to|no need to) .* any ?more\b|^(i|you) no longer (want|need|have to)\b`
	// otherRules are a program's, and not the user's.
	otherRules cue = `\b(\w*lint\w*|ruff|firewall|css|validation|rewrite|routing|make(file)?|alert\w*) rule\b`
)

const (
	maxPrompt    = 3000 // a longer one is mostly pasted
	shortestRule = 6
	longestRule  = 300
)

// A prompt is what the user typed, sorted.
type prompt struct {
	request   string // their own words, but for the rules
	rules     []rule
	withdrawn []string // sentences that take a rule back
	later     string   // work that they put off
	finished  string   // a sentence on work that they finished themselves
	settles   bool     // they decide or rule out something, and say why
	textNext  bool     // the next prompt will be a text to work on
}

type rule struct {
	text       string
	everywhere bool
	revises    bool // the user says that they have changed their mind
}

// readPrompt sorts a prompt. With isText, an earlier one announced it as a text to work on.
func readPrompt(typed string, isText bool) (p prompt) {
	all := sentences(strings.ReplaceAll(typed, "\n---\n", "\n```\n")) // such a line sets off what was pasted
	if len(all) == 0 {
		return p
	}
	last := all[len(all)-1]
	p.textNext = textNext.inAny(all) || last.introduces() && !rulesFollow.in(last.text) || len(all) == 1 && handlesText.in(last.text) && !strings.ContainsAny(last.text, `:"“：`)
	voices := voicesOf(all)
	alone := !slices.ContainsFunc(all, func(s sentence) bool { return isTask(s.text) })
	automates := tooling.inAny(all)
	var request []sentence
	settles := false
	for i, s := range all {
		isOwn := !isText && len(typed) <= maxPrompt && voices[i] != foreign
		if withdrawn := withdrawalIn(s.text); isOwn && withdrawn != "" {
			p.withdrawn = append(p.withdrawn, withdrawn)
			if ruleIn(s, alone) == "" {
				continue
			}
		}
		addsOne := len(p.rules) > 0 && strings.HasSuffix(all[i-1].text, p.rules[len(p.rules)-1].text) && s.text != withoutLead(s.text) && routinely.in(withoutLead(s.text))
		var stated string
		switch {
		case !isOwn:
		case takesBack.inAny(all[i:min(i+2, len(all))]):
		case voices[i] == listed && !passing.in(s.text) && !behaviour.in(s.text):
			stated = s.text
		case !s.introduces():
			stated = cmp.Or(ruleIn(s, alone || addsOne), affirmedRule(all, i))
			if (automates || isRequirement(all, i)) && !lasting.in(stated) && !habit.in(stated) && !thisRepo.in(stated) && !everywhere.in(stated) {
				stated = ""
			}
		}
		if stated != "" {
			p.rules = append(p.rules, rule{stated, reachesEverywhere(all, i), changesMind.in(typed)})
			s.text = strings.TrimSpace(strings.TrimSuffix(s.text, stated))
			if len(topic(s.text)) < 2 || withoutLead(s.text+" ") == "" {
				continue
			}
		}
		request = append(request, s)
		if voices[i] == own && !isText && !strings.HasSuffix(s.text, "?") {
			settles = settles || choice.in(s.text) || ruledOut.in(s.text)
			if didIt.in(s.text) && !partly.in(typed) {
				p.finished = s.text
			}
			if putsOff.in(s.text) && len(topic(s.text)) > 3 {
				p.later = s.text
			}
		}
	}
	p.request = join(request)
	p.settles = settles && (explains.in(p.request) || len(topic(p.request)) >= 2*minTopic)
	return p
}

// withdrawalIn returns a sentence from the clause on that takes a rule back, which may follow its reason.
func withdrawalIn(text string) string {
	const pause, supposes cue = `^|[,;] +| +([-—–]+|so) +`, `\b(if|when|once|unless|don't)\b`
	if otherRules.in(text) || passing.in(ruleWords.pattern().ReplaceAllString(withoutLead(text), "")) {
		return ""
	}
	for _, at := range pause.pattern().FindAllStringIndex(text, -1) {
		if clause := withoutLead(text[at[1]:]); withdrawal.in(clause) && !supposes.in(text[:at[0]]) && !strings.ContainsAny(text[:at[0]], `"“:`) {
			return clause
		}
	}
	return ""
}

// isRequirement reports whether a sentence goes on about a thing that its paragraph asks to be built.
func isRequirement(all []sentence, i int) bool {
	const gate cue = `\bbefore (\w+ )?(commit|push)`
	s := all[i]
	return s.text == withoutLead(s.text) && !gate.in(s.text) && slices.ContainsFunc(all[:i], func(task sentence) bool {
		return task.paragraph == s.paragraph && builds.in(task.text) && share(topic(builds.pattern().ReplaceAllString(task.text, "")), topic(s.text)) > 0
	})
}

// withoutLead keeps a "no" that negates what follows, as in "no emojis".
func withoutLead(text string) string {
	const bareNo, clause cue = `\bno +$`, `^($|(we|i|you|don'?t|do|never|always|use|from|in|that|it|let'?s)\b)`
	words := lead.pattern().FindString(text)
	if !clause.in(text[len(words):]) {
		words = bareNo.pattern().ReplaceAllString(words, "")
	}
	return text[len(words):]
}

// unquoted empties the quotations in a text, so that no cue is found in them.
func unquoted(text string) string {
	return strings.Join(strings.Fields(quotation.pattern().ReplaceAllString(text, ` "" `)), " ")
}

// isTask is true of a sentence that is neither a rule nor a word in passing.
func isTask(text string) bool {
	text = withoutLead(text)
	soundsLikeRule := slices.ContainsFunc([]cue{command, standard, habit, lasting, everywhere, routinely, affirms}, func(c cue) bool { return c.in(text) })
	describesRepo := thisRepo.in(text) && (prescribes.in(text) || bans.in(text))
	return len(topic(text)) >= 2 && !soundsLikeRule && !describesRepo
}

// reachesEverywhere also looks at the sentences that introduce a rule or comment on it.
func reachesEverywhere(all []sentence, i int) bool {
	if thisRepo.in(all[i].text) || everywhere.in(all[i].text) {
		return everywhere.in(all[i].text)
	}
	before := i - 1
	for before >= 0 && all[i].item && all[before].item {
		before--
	}
	isComment := func(j int) bool {
		return j >= 0 && j < len(all) && everywhere.in(all[j].text) && (all[j].introduces() && j < i || !all[j].item && ruleIn(all[j], true) == "")
	}
	return isComment(before) || isComment(i+1)
}

// A voice says whose words a sentence of a prompt is.
type voice int

const (
	own     voice = iota
	listed        // the user's, in a list of their rules
	foreign       // quoted, pasted, or one of a task's requirements
)

func voicesOf(all []sentence) []voice {
	if asksOpinion.inAny(all) {
		return slices.Repeat([]voice{foreign}, len(all))
	}
	voices := make([]voice, len(all))
	for i := 0; i < len(all); i++ {
		s, v := all[i], foreign
		bare := unquoted(withoutLead(s.text))
		isOthers := handlesText.in(bare) || reported.in(ownWords.pattern().ReplaceAllString(bare, "")) && !command.in(bare) && !lasting.in(bare) && !habit.in(bare) && !withdrawal.in(bare)
		switch {
		case pointsBack.in(bare):
			copy(voices, slices.Repeat([]voice{foreign}, i+1))
			continue
		case s.quoted || isOthers && quotation.in(s.text):
			voices[i] = foreign
			continue
		case strings.Count(s.text, `"`)%2 == 1 || strings.Count(s.text, "“") > strings.Count(s.text, "”") || openingTag.in(s.text):
			end := i + 1 + slices.IndexFunc(all[i+1:], func(s sentence) bool { return closing.in(s.text) })
			copy(voices[i:], slices.Repeat([]voice{foreign}, end-i+1))
			i = end
			continue
		case s.introduces() && !s.heading && rulesFollow.in(bare) && !isOthers && !passing.in(bare):
			v = listed
		case isTitle(all, i):
			isOthers = true
		case !isOthers && !s.introduces() && (!speaker.in(bare) || ruleIn(s, true) != ""):
			continue
		}
		end := reach(all, i, isOthers || v == foreign && s.introduces())
		if back := slices.IndexFunc(all[i+1:end], func(next sentence) bool { return next.line == s.line && backHere.in(withoutLead(next.text)) }); back >= 0 && anecdote.in(bare) {
			end = i + 1 + back
		}
		voices[i] = foreign
		copy(voices[i+1:], slices.Repeat([]voice{v}, end-i-1))
		i = end - 1
	}
	return voices
}

// isTitle reports whether a sentence heads a document that was pasted below the user's words.
func isTitle(all []sentence, i int) bool {
	const longest = 6 // words
	s := all[i]
	return i > 0 && i+1 < len(all) && all[i-1].paragraph != s.paragraph && all[i+1].paragraph == s.paragraph && all[i+1].line != s.line &&
		!s.item && !strings.ContainsAny(s.text, ".!?:,") && len(strings.Fields(s.text)) <= longest && withoutLead(s.text+" ") != "" && ruleIn(s, true) == ""
}

// reach returns the end of what a sentence introduces. A list or a quotation shows where it
// ends. Plain text does not, so if it may be pasted it runs to the end of the prompt.
func reach(all []sentence, intro int, pasted bool) int {
	end := intro + 1
	for end < len(all) && (all[end].item || all[end].quoted) {
		end++
	}
	if end > intro+1 && !all[intro].heading {
		return end
	}
	for end < len(all) && (pasted || all[end].paragraph == all[intro].paragraph) {
		end++
	}
	return end
}

// ruleIn returns the part of a sentence that is a lasting rule, if any. Alone says that
// its prompt sets no task, of which it could be a requirement.
func ruleIn(s sentence, alone bool) string {
	if n := utf8.RuneCountInString(s.text); n < shortestRule || n > longestRule || s.item && !alone {
		return ""
	}
	if asked := politely.pattern().FindStringSubmatch(withoutLead(s.text)); asked != nil && (workflow.in(s.text) || craft.in(s.text)) {
		s.text = asked[3]
	}
	starts := []int{0}
	for _, at := range clauseBreak.pattern().FindAllStringIndex(s.text, -1) {
		starts = append(starts, at[0]+len(s.text[at[0]:])-len(strings.TrimLeft(s.text[at[0]:], ",;-—– ")))
	}
	found := ""
	for i, start := range slices.Backward(starts) {
		text := withoutLead(s.text[start:])
		// A marker further on belongs to its own clause, and not to the task before it.
		bare := unquoted(strings.TrimSuffix(text, found))
		if isRule(bare, alone && i == 0) || i == 0 && correction.in(s.text) && workflow.in(bare) && !passing.in(bare) {
			found = text
		}
	}
	if before := strings.TrimSuffix(s.text, found); passing.in(before) && !lasting.in(found) || strings.Count(before, `"`)%2 == 1 || len(topic(found)) == 0 {
		return ""
	}
	return found
}

// affirmedRule returns a plain instruction that the words after it make a rule, as in
// "No emoji in commits. That goes for all my projects."
func affirmedRule(all []sentence, i int) string {
	const symptom cue = `^(no|the|my|i|it) .*\btime\b`
	text := withoutLead(all[i].text)
	said := text
	if i+1 < len(all) && all[i+1].paragraph == all[i].paragraph {
		said += " " + all[i+1].text
	}
	at := affirms.pattern().FindStringIndex(said)
	if at == nil || at[0] >= len(text) || len(text) > longestRule || symptom.in(said[:at[1]]) || strings.HasSuffix(said, "?") {
		return ""
	}
	bare := unquoted(said[:at[0]])
	onWork := workflow.in(bare) || thisRepo.in(bare) || craft.in(bare) && !builds.inAny(all[:i])
	if !onWork || !imperative.in(bare) && !prescribes.in(bare) || passing.in(bare) || behaviour.in(bare) || vague.in(bare) || trouble.in(bare) {
		return ""
	}
	return text
}

func isRule(text string, alone bool) bool {
	scoped := thisRepo.in(text) || everywhere.in(text)
	onWork := scoped || workflow.in(text) || craft.in(text)
	// Words on no known subject are a rule only if they point at nothing in the task.
	firstClause, _, _ := strings.Cut(framing.pattern().ReplaceAllString(text, ""), ", ")
	general := onWork || !particular.in(firstClause)
	switch {
	case standard.in(text) && !behaviour.in(text) && !lasting.in(text) && !habit.in(text) && !strings.HasPrefix(strings.ToLower(text), "you "):
		return !passing.in(standard.pattern().ReplaceAllString(text, "")) && (scoped && !trouble.in(text) || alone && workflow.in(text) && obliges.in(text))
	case passing.in(text) || forThis.in(text) && !scoped || vague.in(text) && !switched.in(text):
		return false
	case behaviour.in(text):
		return scoped && (command.in(text) || lasting.in(text)) || habit.in(text)
	case habit.in(text):
		return general
	case lasting.in(text):
		return scoped || workflow.in(text) || order.in(text) || craft.in(text) && !particular.in(text)
	case command.in(text):
		return scoped || workflow.in(text) || alone && (general && order.in(text) || craft.in(text) && !particular.in(text))
	case routinely.in(text):
		const definite cue = `^stop .*\b(the|this|these|those|it|and)\b`
		return alone && workflow.in(text) && !trouble.in(routinely.pattern().ReplaceAllString(text, "")) && !definite.in(text)
	case scoped && prescribes.in(text) && !imperative.in(text):
		return alone && (workflow.in(text) || craft.in(text)) && !trouble.in(text)
	}
	return scoped && imperative.in(text) && !absence.in(text) && (workflow.in(text) || everywhere.in(text) || alone && bans.in(text))
}
