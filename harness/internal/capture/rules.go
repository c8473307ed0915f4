package capture

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/workspace"
)

// noteRules keeps the rules of a prompt, each in place of the user's older ones on its subject.
func (s *session) noteRules(ctx context.Context, p prompt) error {
	if len(p.rules)+len(p.withdrawn) == 0 {
		return nil
	}
	older, err := s.standingRules(ctx)
	for _, it := range older {
		isWithdrawn := func(text string) bool { return withdraws(text, it.Text) }
		if err == nil && it.IsCapture() && slices.ContainsFunc(p.withdrawn, isWithdrawn) {
			_, err = s.memo.Update(ctx, it.ID, client.Change{Done: new(true)})
		}
	}
	for i := 0; err == nil && i < len(p.rules); i++ {
		err = s.noteRule(ctx, p.rules[i], older)
	}
	return err
}

// standingRules lists the user's own. One that is the team's, or is in a file, is not
// for a hook to replace.
func (s *session) standingRules(ctx context.Context) ([]workspace.Reading, error) {
	all, err := s.memo.List(ctx, client.Selection{
		Filter: workspace.Filter{Types: []workspace.Type{workspace.Preference, workspace.Convention}},
		States: []workspace.State{workspace.Verified}, Brief: true,
	})
	return slices.DeleteFunc(all, func(it workspace.Reading) bool { return it.Visibility != workspace.Private || it.Source != nil }), err
}

func (s *session) noteRule(ctx context.Context, r rule, older []workspace.Reading) error {
	note := client.Note{Type: workspace.Preference, Text: r.text, Evidence: []string{said(r.text)}}
	if !r.everywhere && team.in(r.text) {
		note.Type = workspace.Convention
	} else if !r.everywhere {
		note.Tags = []string{workspace.ThisRepoTag}
	}
	for _, it := range older {
		if workspace.TextKey(it.Text) == workspace.TextKey(r.text) {
			return nil
		} else if r.replaces(it.Text) {
			note.Edges = append(note.Edges, workspace.Edge{Kind: workspace.Supersedes, To: it.ID})
		}
	}
	if known, err := s.isKnown(ctx, r.text); err != nil || known && note.Edges == nil {
		return err
	}
	// Record it for said: evidence, in case the prompt's hook did not run.
	if s.settings.On(settings.Record) {
		if err := s.clone.RecordPrompt(r.text); err != nil {
			return err
		}
	}
	written, err := s.write(ctx, []client.Note{note})
	if err != nil || !r.everywhere || len(written) == 0 {
		return err
	}
	return s.dropRulesOfOtherRepos(ctx, &written[0].Item)
}

func said(words string) string { return `said:"` + strings.ReplaceAll(words, `"`, "") + `"` }

// dropRulesOfOtherRepos deletes the captured rules that a new one for all repos replaces,
// since an edge cannot reach another workspace.
func (s *session) dropRulesOfOtherRepos(ctx context.Context, newer *workspace.Item) error {
	all, err := s.memo.Preferences(ctx)
	for _, it := range all {
		if err == nil && it.Repo != newer.Repo && it.IsCapture() && it.Source == nil && replaces(newer.Text, it.Text) {
			_, err = s.memo.Delete(ctx, it.ID)
		}
	}
	return err
}

const (
	// framing says that a sentence is a rule, and nothing of its subject.
	framing cue = `\b(from now on|from here on|going forward|in (the )?future|as a rule|(standing|house|new) rule|remember|always|ever|prefer|preference|us(e|ing)|want|like|` +
		`please|make sure|only|now|actually|anymore|any more|instead[.!]*$|again|it's|fine|ok|okay|allowed|feel free|may|need|bother|go ahead|directly|straight|switch(ed)? to|stick (to|with))\b|以后|都|用|记住|总是`
	against   cue = `\b(instead of|rather than|over|not|never|don't|no longer|no more|no|stop|avoid|can't stand|hate)\b|不要|别`
	condition cue = `\b(before|after|when|whenever|unless|if|without|in|inside|under|on)\b`
	purpose   cue = `\b(for|as)\b`
	oneWay    cue = `^\W*(\pL+( \pL+)?) (with|off|via) `
	oneChoice cue = `\b(use|prefer) \S+ (for|as)\b`
	reason    cue = `\b(because|since)\b.*| [-—–] .*`
	ruleWords cue = `\b(forget|drop|ignore|scrap|disregard|cancel|remove|take back|what|about|said|told|rule|preference|earlier|always|never|mind|don't|doesn't|no( longer)?|appl(y|ies)|holds|let's|just)\b`
)

// Each list has groups of choices, of which a rule can ask for only one.
const (
	tools = `tabs spaces|npm pnpm yarn bun|jest vitest mocha|pytest unittest|pip poetry uv pipenv conda|single double|rebase merge squash|` +
		`black yapf|prettier biome|short brief concise terse detailed verbose|relative absolute|google NumPy numpy sphinx|named default`
	manners = `english chinese french german spanish japanese 中文 英文|british american|camel snake kebab pascal|past present imperative|folder directory next beside alongside`
	// subjects are what a rule may be about. Two rules on different ones can both stand.
	subjects = `functions files commits titles classes docstrings comments answers|subjects bodies|python yaml json typescript javascript rust java makefiles`
)

// A stance is what a rule asks for and against, and where.
type stance struct {
	wanted, rejected, condition, purpose, numbers []string
	chooses                                       bool   // one thing for its purpose
	act                                           string // that it names one way to do, as "log" in "log with zap"
}

func stanceOf(text string) (s stance) {
	s.chooses = oneChoice.in(text) && !against.in(text)
	for _, frame := range []cue{everywhere, thisRepo, reason, framing} {
		text = frame.pattern().ReplaceAllString(text, " ")
	}
	if found := oneWay.pattern().FindStringSubmatch(text); found != nil && !against.in(text) {
		s.act = strings.ToLower(found[1])
	}
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;:，", r) }) {
		into := &s.wanted
		for word := range strings.FieldsSeq(against.pattern().ReplaceAllString(clause, " not ")) {
			switch {
			case word == "not":
				into = &s.rejected
			case len(topic(word)) == 0 && purpose.in(word):
				into = &s.purpose
			case condition.pattern().FindString(word) == word:
				into = &s.condition
			case unicode.IsDigit(rune(word[0])):
				s.numbers = append(s.numbers, strings.Trim(word, ".!"))
			default:
				*into = append(*into, topic(word)...)
			}
		}
	}
	return s
}

func (s stance) subject() []string {
	return slices.Concat(s.wanted, s.rejected, s.condition, s.purpose)
}

// replaces needs less in common if the user says that they have changed their mind.
func (r rule) replaces(older string) bool {
	now, was := stanceOf(r.text).subject(), without(stanceOf(older).subject(), topic("write run add keep put"))
	return replaces(r.text, older) || r.revises && (share(now, was) >= 0.5 || share(was, now) == 1)
}

// replaces reports whether two rules are on one subject, so that only the newer can stand.
func replaces(newer, older string) bool {
	a, b := stanceOf(newer), stanceOf(older)
	same := func(x, y []string) bool { return share(x, y) == 1 && share(y, x) == 1 }
	apart := func(x, y []string) bool { return len(x) > 0 && len(y) > 0 && share(x, y) < 0.5 && share(y, x) < 0.5 }
	overlap := min(share(a.subject(), b.subject()), share(b.subject(), a.subject()))
	switch {
	case areRivals(topic(newer), topic(older), "before after") || areRivals(a.subject(), b.subject(), subjects):
		return false
	case same(a.subject(), b.subject()):
		return true
	case len(a.numbers) > 0 && len(b.numbers) > 0 && !slices.Equal(a.numbers, b.numbers) && overlap >= 0.5 && !apart(a.purpose, b.purpose):
		return true
	case areRivals(a.subject(), b.subject(), manners) && max(share(a.wanted, b.wanted), share(b.wanted, a.wanted)) == 1:
		return true
	case apart(a.purpose, b.purpose) || apart(a.condition, b.condition) || len(a.condition) > 0 && len(b.condition) == 0:
		return false // each has its own ground, or the newer is an exception
	case len(b.condition) > 0 && len(a.condition) == 0 && !same(slices.Concat(a.wanted, a.rejected), slices.Concat(b.wanted, b.rejected)):
		return false // the older is one
	}
	const most = 0.66
	reverses := share(a.rejected, b.wanted) >= most || share(b.rejected, a.wanted) >= most
	otherChoice := same(a.purpose, b.purpose) && len(a.purpose) > 0 && a.chooses && b.chooses && share(a.purpose, topic("tests code")) == 0 // for which many things are used
	otherWay := a.act != "" && a.act == b.act && !strings.Contains(a.act, "test")
	return reverses || otherChoice || otherWay || areRivals(a.wanted, b.wanted, tools) && (overlap > 0 || min(len(a.wanted), len(b.wanted)) == 1)
}

func areRivals(a, b []string, groups string) bool {
	for group := range strings.SplitSeq(groups, "|") {
		choices := topic(group)
		if share(without(a, b), choices) > 0 && share(without(b, a), choices) > 0 {
			return true
		}
	}
	return false
}

// withdraws reports whether a sentence such as "forget the rule about tabs" names a rule.
func withdraws(sentence, rule string) bool {
	named, _, _ := strings.Cut(strings.ReplaceAll(withoutLead(sentence), "-", " "), ", ")
	return share(topic(ruleWords.pattern().ReplaceAllString(framing.pattern().ReplaceAllString(named, " "), " ")), topic(rule)) > 0.5
}
