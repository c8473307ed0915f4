package capture

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/workspace"
)

// A rule is served in every later lens, so these patterns would rather miss one
// than take a passing instruction for one.
type patterns struct{ lead, rule, correction, passing, vague, team, sentence *regexp.Regexp }

var rulePatterns = once.Value[patterns]{Make: func() (p patterns) {
	p.lead = regexp.MustCompile(`(?i)^([-*] +)?((please|and|also|oh|ok|okay|btw|by the way|note|thanks|no|nope|actually|wrong)[,:!]? +|(不对|不|另外|还有)[，,]\s*|请)*`)
	p.rule = regexp.MustCompile(`(?i)^(` +
		`(you should |you must |make sure (to|you) )?(always|never) \pL+ \S|(don['’]t|do not) ever |` +
		`(from now on|going forward|in (the )?future|as a rule)\b|remember( that|:|,) |remember to (always|never) |` +
		`i (always |generally |strongly |much )?prefer |i (always|never) (want|use|like) |my preference is |` +
		`((here|in (this|our) \w+),? )?we ((always|never|only) \pL+ |(don['’]t|do not) use |prefer |use .+(,| and)? (not|instead of|never) |use .+ (here|in this \w+))|` +
		`记住|以后(都|请|不要|别|要|一律|用)|总是|永远|一律|我(更)?(喜欢|偏好)|我们(只|都|从不|不)(使)?用)|\b(from now on|going forward)[.!]*$`)
	p.correction = regexp.MustCompile(`(?i)^(no|nope|wrong|actually)[,.!:] +(please )?(use .+ (not|instead of|rather than) |(don['’]t|do not) use .+ use )|^不对[，,].*(不要|别)用`)
	p.passing = regexp.MustCompile(`(?i)[?？]|\b(for now|this time|today|right now|this once|temporarily|this (task|session|pr|branch)|never mind|(always|never) (\pL+[^s\W]s|\pL{2,}[^e\W]ed|seen|been|had|heard|got|saw)\b)|暂时|这次|总是(报错|失败)`)
	p.vague = regexp.MustCompile(`(?i)\b(do|does|use|like|prefer|touch|change|run) (this|that|it|them|those|these|the (other|first|second|latter|former)( \w+)?)( one)?( again)?([,.!]|$| (instead|not|over)\b)`)
	p.team = regexp.MustCompile(`(?i)\b(we|our|this (repo|repository|project|codebase))\b|我们|项目`)
	p.sentence = regexp.MustCompile(`.+?([.!?]+(\s+|$)|[。！？]|$)`)
	return p
}}

const (
	maxPrompt    = 3000 // a longer one is mostly pasted
	shortestRule = 6
	longestRule  = 240
)

// sentences leaves out code blocks and quotations.
func sentences(text string) (all []string) {
	fenced := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if !fenced && !strings.HasPrefix(line, "    ") && !strings.ContainsAny(line[:1], ">\t|#") {
			all = append(all, each(rulePatterns.Get().sentence.FindAllString(strings.TrimSpace(line), -1), strings.TrimSpace)...)
		}
	}
	return all
}

// rulesIn returns the sentences of a prompt that state a lasting preference, or
// correct a choice.
func rulesIn(prompt string) (rules []string) {
	if len(prompt) > maxPrompt {
		return nil
	}
	p := rulePatterns.Get()
	for _, sentence := range sentences(prompt) {
		n := utf8.RuneCountInString(sentence)
		if n < shortestRule || n > longestRule || p.passing.MatchString(sentence) || p.vague.MatchString(sentence) {
			continue
		}
		if rule := sentence[len(p.lead.FindString(sentence)):]; p.rule.MatchString(rule) || p.correction.MatchString(sentence) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// ruleType keeps what is said of one project from following the user to the others.
func ruleType(rule string) workspace.Type {
	if rulePatterns.Get().team.MatchString(rule) {
		return workspace.Convention
	}
	return workspace.Preference
}
