package lint

import (
	"regexp"
	"slices"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/internal/once"
)

func pattern(expr string) *regexp.Regexp { return regexp.MustCompile(expr) }

func anyWord(words string) *regexp.Regexp { return pattern(`(?i)\b(?:` + words + `)\b`) }

// cues are the words with which a text names something and does not claim that it is there.
var cues = once.Value[cuePatterns]{Make: func() cuePatterns {
	return cuePatterns{
		code: pattern("`[^`]*`|\\S*/\\S*"),
		gone: anyWord(`removed|deleted|dropped|renamed|moved|replace[ds]|migrat\w+|merged|retired|superseded|gone|no longer|former(?:ly)?|` +
			`previous(?:ly)?|used to|was|were|old|legacy|deprecated|obsolete|instead|rather than|(?:not|\w+n['’]t) (?:exists?|used?)`),
		negation: anyWord(`not|never|no|\w+n['’]t|avoid|without|forbidden|banned|prohibited|disallowed`),
		goneBefore: pattern(`(?i)(?:(?:\b(?:not|never)|n['’]t) (?:bring back|re-?add|re-?create|re-?introduce|restore|revive|resurrect)|` +
			`\b(?:we|was|were|has|have) (?:removed|deleted|dropped|retired|replaced)|\b(?:formerly|supersedes))(?: the)?(?: old)?[ *_]*$`),
		goneAfter: pattern(`(?i)^[*_]*(?: \pL+)? (?:(?:was|were|ha(?:s|ve) been) (?:removed|deleted|dropped|renamed|moved|replaced|merged|retired|superseded)|` +
			`(?:is|are) gone|no longer exists?)\b`),
		setting: pattern(`(?i)^\W*(?:in|on|for|under|during) |\b(?:prod(?:uction)?|staging|locally|overrid\w+|(?:in|on|for|under|during) (?:dev(?:elopment)?|tests?|ci))\b`),
		example: anyWord(`e\.?g|examples?|such as|like|naming|named|conventions?`),
		possible: anyWord(`e\.?g|examples?|such as|like|say|etc|if|unless|optional(?:ly)?|may|might|could|would|will|should|plan(?:ned)?|future|` +
			`todo|later|yet|propos\w+|new|creat\w+|add|put|place|generat\w+|writ(?:e|es|ten)|saves?d?|outputs?|produc(?:es?|ed)|emits?|cop(?:y|ied)|` +
			`built|downloaded|cached|logs? to|ignored|gitignored|runtime|upstream|their|your|user['’]s|other repos?\w*`),
		unsure: anyWord(`e\.?g|examples?|such as|if|once|will|would|planned|todo|add|your|their`),
		order:  anyWord(`set|setting|use|pass|with|when|try|enable|export`),
		diary:  anyWord(`change ?log|history|recent (?:changes|updates|work)|completed|removed|deleted|deprecated|session (?:log|notes)|what changed`),
		plan:   anyWord(`examples?|templates?|plan(?:ned|s)?|future|roadmap|todo|propos\w+|next steps|target|suggested|recommended|adding|creating|phase`),
		placeholder: pattern(`(?i:(?:^|[^a-z])(?:foo|bar|baz|qux|xxx+|xyz|abc|yyyy|nnn+|your|my|some|examples?|sample|name|new|path/to|[xn])(?:$|[^a-z]))|` +
			`(?:^|/)(?:[Mm]y|[Yy]our|[Ss]ome|[Nn]ew|Foo|Xxx|Example)[A-Z]|[a-z]Name\b|\.\.\.|[\[$]`),
	}
}}

type cuePatterns struct {
	code, gone, goneBefore, goneAfter, negation, example, possible, unsure, order, setting, diary, plan, placeholder *regexp.Regexp
}

func says(cue *regexp.Regexp, text string) bool {
	return cue.MatchString(cues.Get().code.ReplaceAllString(text, " "))
}

type cueIn struct {
	cue   *regexp.Regexp
	block *markdown.Block
}

func (c cueIn) holds() bool { return says(c.cue, c.block.Text) }

// under reports whether a cue is in what introduces the mention. The title of the
// file does not count.
func (m mention) under(cue *regexp.Regexp, headings bool) bool {
	return slices.ContainsFunc(m.surroundings(), func(b *markdown.Block) bool {
		return b.Level != 1 && (b.Kind == markdown.Heading) == headings && m.doc.cued.Get(cueIn{cue, b}, cueIn.holds)
	})
}

// isDiary is true in a record of what was done, which stays true whatever the code does.
func (m mention) isDiary() bool { return m.under(cues.Get().diary, true) }

// saysGone is true where the words next to a mention say that it is no more.
func (m mention) saysGone() bool {
	c := cues.Get()
	return c.goneBefore.MatchString(m.Before) || c.goneAfter.MatchString(m.After)
}

// maySayGone is true where the text may itself say that the thing is not there.
func (m mention) maySayGone() bool {
	c := cues.Get()
	return says(c.gone, m.Before+" "+m.After) || says(c.negation, m.Before) || m.under(c.negation, false) || m.under(c.gone, false) || m.under(c.gone, true)
}

// mayBeImagined is true of an example, a plan, and what is made at run time.
func (m mention) mayBeImagined() bool {
	c := cues.Get()
	return says(c.possible, m.Before+" "+m.After) || says(c.negation, m.After) || m.under(c.possible, false) || m.under(c.plan, true) ||
		c.placeholder.MatchString(m.Text) || isUnder(m.doc.path, "template", "templates")
}

// isPlainClaim is the bar for a reference that history does not vouch for.
func (m mention) isPlainClaim() bool { return !m.isDiary() && !m.maySayGone() && !m.mayBeImagined() }

// claims reports whether the text still takes for granted what a step took away. A
// line that is older than the step speaks of the loss only if it says so outright, and
// one that the step itself wrote most likely does.
func (l *linter) claims(m mention, step int) bool {
	switch {
	case m.isDiary() || m.saysGone():
		return false
	case l.past.lineWritten(m) < step:
		return true
	case l.past.firstNamed(m) < step && l.past.lineWritten(m) > step:
		return !m.maySayGone()
	}
	return m.isPlainClaim()
}
