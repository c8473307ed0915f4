package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/workspace"
)

// cuePatterns are the English words that tell what a heading or a text is. In another
// language a point is still split and pinned, and is a fact.
type cuePatterns struct {
	// Of headings and the lines that lead into a list.
	empty, skipped, diary, done, sequence *regexp.Regexp
	// Of a decision record's headings and status.
	decision, outcome, undecided, withdrawn *regexp.Regexp
	// Of texts.
	boilerplate, field, continues, clause, command *regexp.Regexp
	// Of a file's path.
	log, template *regexp.Regexp

	types []typeCue
}

type typeCue struct {
	kind          workspace.Type
	heading, text *regexp.Regexp
}

var cues = once.Value[cuePatterns]{Make: func() cuePatterns {
	pattern := func(alternatives ...string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|"))
	}
	const (
		start   = `(?:^|[.:;!] )`
		date    = `20\d\d[-_/.]?[01]\d[-_/.]?[0-3]\d`
		filler  = `(?:key|core|main|important|general|other|additional|current|project|high-level|critical|technical|quick|basic|common) `
		bare    = `(?:overview|introduction|notes?|details|summary|description|purpose|project context|background|information|points|memory|memories|facts|reference|reusable knowledge|user preferences)`
		fileish = `(?:\S+\.mdc?|(?:active|product|tech|technical|system) ?(?:context|patterns)|project ?(?:brief|overview|core)|progress(?: \w+)?|memory bank|(?:agent|repository|claude|copilot) (?:instructions|guidelines))`
	)
	return cuePatterns{
		empty: pattern(`^(?:`+filler+`)*`+bare+`$`, `(?:^|[-–—:] )`+fileish+`(?:$|:| [-–—])`, `^task group:`),
		skipped: pattern(`^(?:table of )?contents$`, `^(?:links|see also|licen[sc]e|changelog|keywords|rollout_summary_files|timeline|status|current mode)$`,
			`^(?:(?:new|key) )?files? (?:changed|modified|created|added|updated|touched)`, `^(?:changed|modified|created|new) (?:files|\(\d)`,
			`^(?:test|testing|verification|validation) results`, `^(?:success|code|quality|implementation) (?:metrics|criteria|statistics|phases)`, `^memory bank (?:status|updates?)`, `^documents? (?:created|updated)`, `^(?:version|revision|update) history`,
			`^(?:\w+ )?(?:system|shell|unix|linux|macos|darwin|windows|git) (?:utilities|utils|commands|tools)\b`, `^utility commands`),
		diary: pattern(date, `^(?:recent|latest|last|previous|earlier)(?:ly)? `, `^what works$`,
			`^(?:current|project|implementation|overall) (?:status|state|task|phase|step|progress|summary|plan)`,
			`^(?:active ?context|progress(?: \w+)?)$|[-–—:] (?:active context|progress)$|^(?:active context|progress)(?::| [-–—])`),
		done:        pattern(`^(?:\w+ )?(?:completed|accomplishments|achievements|milestones)\b`, `^done$`),
		sequence:    pattern(`\b(?:\w*flow|steps|procedure|sequence|lifecycle|checklist|in (?:this )?order|how it (?:should )?works?|involves|run:?$|process:?$)`),
		decision:    pattern(`^(?:the )?decision(?: outcome)?$`),
		outcome:     pattern(`consequences|rationale|implementation`),
		undecided:   pattern(`^(?:proposed|draft|[{\[])`),
		withdrawn:   pattern(`^(?:super[sc]eded|deprecated|obsolete|withdrawn)|super[sc]eded by`),
		boilerplate: pattern(`^this (?:file|document|guide|page|section|memory) (?:provides|contains|describes|explains|outlines|documents|tracks|records|serves|is|defines|covers|captures|lists)\b`, `^_?(?:last )?(?:(?:updated|modified|created|generated)(?: on| by)?: .{0,20}\d|(?:\w+ )?date: .{0,20}\d|(?:author|deciders|duration):|status: \W*\w+\W*$)`, `^(?:tbd|n/a|none|todo|to be (?:determined|defined|decided))\b[^:]{0,40}$`, `^[\[{<(][^\]}>)]*[\]}>)]\.?$`, `^@\S+$`, `^\[x\]`, "^(?:read|see|follow) `mem:", `^(?:scope|applies_to): `, `^\S+ memory is (?:currently )?empty`),
		field:       pattern(`^(?:decision|rationale|reason(?:ing)?|why|context|problem|issue|symptoms?|(?:root )?cause|solution|fix|workaround|impact|implications?|consequences?|result|alternatives?(?: considered)?|trade-?offs?|learning|lesson|scenario):`),
		continues:   pattern(`^(?:it|its|they|these|those|this (?:is|means|way|makes|keeps|ensures|allows|avoids|prevents|lets)|that|then|however|but|so|otherwise|instead|therefore|for example|e\.g\.)\b`, `^(?:why|how to apply|reason|rationale|examples?|fix|solution|cause|workaround|reference implementations?):`),
		clause:      pattern(`\b(?:is|are|was|were|has|have|does|do|don't|can|cannot|will|must|should|never|always|only|not|uses?|needs?|requires?|runs?|lives?|goes|go (?:in|to|through)|returns?|prefer|avoid|keep)\b`),
		command:     pattern(`^\s*(?:\$ |# .*\n|\./|(?:npm|npx|pnpm|yarn|bun|go|make|just|cargo|uv|pip|python3?|pytest|poetry|docker|git|cd) )`),
		log: pattern(date, `(?:^|/)(?:archives?|journals?|reflections?|sessions?|logs?|history|tasks|plans|creative)/`,
			`(?:^|[/_-])(?:plan|planning|summary|results|report|session|completed?)(?:[_-][^/]*)?\.md$`, `(?-i:[A-Z]{2,}-\d{2,})`),
		template: pattern(`template\.md$`, `/memory[_-](?:maintenance|bank[^/]*)\.md$`, `/(?:adrs?|decisions)/(?:readme|index)\.md$`),
		types: []typeCue{
			{workspace.Task, pattern(`^(?:next steps|current (?:work )?focus|what's left|future (?:work|considerations|enhancements|improvements))`,
				`^(?:to-?dos?|remaining|open|pending|planned|backlog|in progress)(?: (?:tasks|items|work|features|list))?$`), pattern(`^todo:`)},
			{workspace.DeadEnd, pattern(`dead.?ends?`, `(?:didn't|did not) work`, `(?:failed|rejected|abandoned) (?:approach|attempt|alternative|idea)`), pattern(`\b(?:we|i) tried\b`, `^tried\b`, `\bdead end\b`, `\bapproach failed\b`)},
			{workspace.Gotcha, pattern(`gotcha|pitfall|caveat|quirk|troubleshoot|lessons|learnings|known (?:issue|bug|problem|limitation)|common (?:issue|mistake|error)|^failures|^warnings?`), pattern(start+`(?:gotcha|warning|caution|beware|careful|watch out|symptom|workaround)\b`, `\bsilently\b`)},
			{workspace.Decision, pattern(`\bdecisions?\b`), pattern(start+`decision:`, `\b(?:we|team) (?:have )?(?:decided|chose|agreed)\b`, `\b(?:decided to|was chosen|deliberately)\b`)},
			{workspace.Fix, pattern(`^(?:bug ?)?fix(?:es)?$`), pattern(start + `(?:fix:|fixed by )`)},
			{workspace.Preference, pattern(`\bpreferences\b`), pattern(`^(?:the )?user (?:prefers|likes|wants)\b`)},
			{workspace.Convention, pattern(`convention|\bstyle\b|guidelines?|\brules\b|standards|naming|checklist|best practices`), pattern(start+`(?:always|never|do not|don't|avoid|prefer|use|make sure|ensure|keep)\b[^:]`, `\bmust\b`, `\bshould (?:always|never|not|only)\b`, `^❌`)},
		},
	}
}}

// typeOf goes by the text and the nearest heading before the headings above.
func typeOf(headings []string, text string) workspace.Type {
	text = prose(text)
	nearestFirst := slices.Clone(headings)
	slices.Reverse(nearestFirst)
	for _, heading := range append(nearestFirst, "") {
		for _, cue := range cues.Get().types {
			if cue.heading.MatchString(heading) || cue.text.MatchString(text) {
				return cue.kind
			}
		}
	}
	return workspace.Fact
}

// namesCode goes by spelling, so that a file splits the same way at every commit.
func namesCode(text string) bool {
	return slices.ContainsFunc(named(text), func(r refs.Ref) bool {
		if isMarkdown(r.Path) {
			return false
		}
		isFile := r.Path != "" && strings.Contains(r.Path[strings.LastIndex(r.Path, "/")+1:], ".")
		if r.Form == refs.Prose { // where Node.js and GitHub are only words
			return isFile && strings.Contains(r.Path, "/") || strings.HasSuffix(r.Text, "()")
		}
		return isFile || r.Symbol != "" && r.Text != strings.ToLower(r.Text) || strings.ContainsAny(r.Text, "_(")
	})
}

// isBrief is true of a few words that name no code, and are no rule or sentence.
func isBrief(text string) bool {
	const few = 12
	return countWords(text) <= 2 || countWords(text) <= few && !namesCode(text) && !isFinished(text) && typeOf(nil, text) == workspace.Fact
}

// isFragment is true of a list item such as "Database: SQLite", which says something
// only together with its neighbours.
func isFragment(text string) bool {
	const phrase, name = 7, 3
	label, _, isEntry := strings.Cut(strings.Replace(text, " - ", ": ", 1), ": ")
	isPhrase := countWords(text) <= phrase && !cues.Get().clause.MatchString(prose(text)) || cues.Get().command.MatchString(text)
	if isEntry && countWords(label) <= name {
		return isBrief(text) || isPhrase && isBrief(strings.TrimSuffix(text, "."))
	}
	return isPhrase && isBrief(text)
}
