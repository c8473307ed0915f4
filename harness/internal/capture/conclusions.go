package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

const (
	maxConclusion = 2350 // bytes in one note; a longer one takes several
	maxParts      = 4
	minTopic      = 6  // terms; fewer cannot stand alone
	substantial   = 20 // terms in an answer that is more than a look-up
	maxFallback   = 3  // files that stand as evidence for a text that names no code
)

// An exchange is a prompt, and all that the agent did and said in answer.
type exchange struct {
	prompt    prompt
	asked     string // the last request that could be understood alone
	context   string // the request before, if this one follows on from it
	before    string // the request before, whether it does or not
	proposed  string // the agent's words that the prompt answers
	messages  []string
	replied   bool     // no call came after the last message
	worked    bool     // it edited a file or ran a command
	edited    bool     // or may have, by a command
	editedAt  int      // how many messages came before the last edit
	delegated bool     // to a subagent, whose reply is a report of what it found
	files     []string // that it read or edited, the latest last
}

// An outcome is what the agent said in an exchange, sorted.
type outcome struct {
	conclusion, done, remaining []sentence
	finished                    bool // it says that the work is
	retracts                    bool // an earlier conclusion
}

// outcome keeps a message that concludes something whole, since the sentences around a
// conclusion give its reasons. Changed says that the session has changed files.
func (e *exchange) outcome(changed bool) (o outcome) {
	working := changed && (e.worked || takesStock.in(e.prompt.request))
	listedAt := 0 // the message that said what remains
	for i, text := range e.messages {
		m := readMessage(text, working)
		// A hook may keep a turn going after its reply, which its length then gives away.
		isReply := e.replied && i == len(e.messages)-1 || len(m.rest)+len(m.progress)+len(m.remaining) > 3
		if retraction.inAny(m.rest) {
			o.conclusion, o.retracts = nil, true
			e.context = cmp.Or(e.context, e.before) // the question that it answered wrongly
		}
		switch {
		case !isReply && (slices.ContainsFunc(m.rest, isFinding) || e.diagnoses(m.rest)):
			o.conclusion = append(o.conclusion, slices.DeleteFunc(m.rest, func(s sentence) bool { return guess.in(s.text) })...)
		case isReply && e.concludes(m.rest, working):
			o.conclusion = append(o.conclusion, m.rest...)
			// A report starts with its gist, after a word such as "Fixed."
			if gist := slices.IndexFunc(m.rest, func(s sentence) bool { return len(topic(s.text)) > 2 }); working && len(m.progress) == 0 {
				m.progress = m.rest[: gist+1 : gist+1]
			}
		case isReply:
			m.progress = append(m.progress, m.rest...)
		}
		if isReply || remains.inAny(m.remaining) && !guess.inAny(m.remaining) {
			o.done = append(o.done, m.progress...)
			o.finished = finished.inAny(m.progress) || finished.inAny(m.rest) || noneRemains.inAny(slices.Concat(m.rest, m.progress))
			// With no edit since, "done" is about something else, such as a note that it mended.
			if len(m.remaining) > 0 || o.finished && isReply && listedAt < e.editedAt {
				o.remaining, listedAt = m.remaining, i
			}
		} else if len(m.remaining) > 0 && !e.replied && i == len(e.messages)-1 {
			o.done, o.remaining = append(o.done, m.progress...), m.remaining // it was cut off
		}
	}
	if changed && e.prompt.later != "" && len(o.remaining) == 0 {
		o.remaining = []sentence{{text: e.prompt.later}}
	}
	if len(topic(join(o.conclusion))) < minTopic {
		o.done, o.conclusion = append(o.done, o.conclusion...), nil
	}
	return o
}

func (e *exchange) looked() bool { return e.worked || len(e.files) > 0 }

// diagnoses reports whether a message, with no cue, says how some code brings about a fault.
func (e *exchange) diagnoses(said []sentence) bool {
	const fewest = 12 // terms
	isChore := slices.ContainsFunc(sentences(e.asked), func(s sentence) bool { return chore.in(withoutLead(s.text)) || lookUp.in(withoutLead(s.text)) })
	isFault := trouble.in(e.asked) || inquiry.in(e.asked) || !isChore
	statements := join(slices.DeleteFunc(slices.Clone(said), func(s sentence) bool { return !isStatement(s) }))
	return isFault && e.looked() && strings.Contains(statements, "`") && len(topic(statements)) >= fewest
}

// concludes reports whether a reply has more than an account of work, or general knowledge.
func (e *exchange) concludes(reply []sentence, working bool) bool {
	switch {
	case handlesText.in(e.asked) && !e.looked():
		return false
	case slices.ContainsFunc(reply, isFirm) || retraction.inAny(reply) || e.prompt.settles || e.delegated:
		return true
	case !e.looked():
		return inquiry.in(e.context+" "+e.asked) && explains.inAny(reply) && strings.Contains(join(reply), "`")
	case lookUp.in(e.asked) && !inquiry.in(e.asked) && !trouble.in(e.asked) && !e.worked && len(e.files) == 1:
		return len(topic(join(reply))) >= 2*substantial // a shorter answer is as quickly read from the file
	}
	return inquiry.in(e.asked) || e.diagnoses(reply) || slices.ContainsFunc(reply, isReason) || trouble.in(e.asked) && slices.ContainsFunc(reply, isStatement) ||
		!working && len(topic(join(reply))) >= substantial
}

// noteConclusion writes what an exchange concluded, tied to the code that it names.
func (f *finder) noteConclusion(ctx context.Context, e *exchange, o outcome) error {
	note := client.Note{Type: workspace.Gotcha}
	switch {
	case diagnosis.inAny(o.conclusion):
	case decision.inAny(o.conclusion) || !ruledOut.inAny(o.conclusion):
		note.Type = workspace.Fact // a decision would be served for every task, as if the team had made it
	default:
		note.Type = workspace.DeadEnd
	}
	for i := 0; o.retracts && i < len(f.Concluded); i++ {
		if _, err := f.memo.Get(ctx, f.Concluded[i]); err == nil { // the user may have deleted it
			note.Edges = append(note.Edges, workspace.Edge{Kind: workspace.Supersedes, To: f.Concluded[i]})
		}
	}
	var notes []client.Note
	for _, part := range split(o.conclusion) {
		note.Text = e.describe(part)
		var err error
		if note.Evidence, err = f.evidence(ctx, part, e); err != nil {
			return err
		}
		if len(note.Evidence) == 0 && e.prompt.settles {
			note.Evidence = []string{said(sentences(e.prompt.request)[0].text)}
		}
		// With no code to it, a reply is worth keeping only if it settles something.
		if len(note.Evidence) > 0 || slices.ContainsFunc(part, isFirm) || e.prompt.settles {
			notes = append(notes, note)
		}
	}
	written, err := f.write(ctx, notes)
	if len(written) > 0 {
		f.Concluded = each(written, func(w client.Written) string { return w.ID })
	}
	return err
}

// describe puts a conclusion after its question, whose words a later prompt is likelier to have.
func (e *exchange) describe(conclusion []sentence) string {
	var lines []string
	add := func(label, text string, limit int) {
		if text != "" {
			lines = append(lines, label+clip(text, limit))
		}
	}
	if e.prompt.settles {
		add("Asked: ", e.context, maxReasoning/2)
		if len(conclusion) == 0 {
			add("The agent said: ", e.proposed, maxReasoning)
		}
		add("The user said: ", e.prompt.request, maxGoal)
	} else {
		add("Asked: ", strings.TrimSpace(clip(e.context, maxReasoning/2)+" "+e.asked), maxGoal)
	}
	add("The agent concluded: ", join(conclusion), maxConclusion)
	return strings.Join(lines, "\n")
}

// split cuts a conclusion between sentences, into parts that each fit a note.
func split(list []sentence) (parts [][]sentence) {
	if len(list) == 0 {
		return [][]sentence{nil} // it is all the user's
	}
	for len(list) > 0 && len(parts) < maxParts {
		n, size := 1, len(list[0].text)
		for ; n < len(list) && size+len(list[n].text)+len("; ") <= maxConclusion; n++ {
			size += len(list[n].text) + len("; ")
		}
		parts, list = append(parts, list[:n]), list[n:]
	}
	return parts
}

// evidence returns the symbols that sentences name, or else the files that they or the
// request name, or else the last files that the agent opened.
func (f *finder) evidence(ctx context.Context, list []sentence, e *exchange) ([]string, error) {
	texts := append(each(list, func(s sentence) string { return s.text }), e.asked)
	named, err := f.memo.Named(ctx, texts)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(named[:len(list)]...)
	if len(all) == 0 {
		all = named[len(list)]
	}
	name := func(spelling string) string { return spelling[strings.LastIndexAny(spelling, "#.")+1:] }
	isFile := func(spelling string) bool { return fileOf(spelling) == spelling }
	var evidence []string
	for _, spelling := range all {
		// Of several symbols with one name, it means the one in a file that it opened.
		outdone := slices.ContainsFunc(all, func(other string) bool {
			if isFile(spelling) {
				return other != spelling && fileOf(other) == spelling
			}
			return strings.HasPrefix(other, spelling+".") ||
				!isFile(other) && name(other) == name(spelling) && slices.Contains(f.Opened, fileOf(other)) && !slices.Contains(f.Opened, fileOf(spelling))
		})
		if !outdone && !slices.Contains(evidence, spelling) {
			evidence = append(evidence, spelling)
		}
	}
	// An answer from general knowledge is not about the files that happen to be open.
	general := !e.looked() && !e.prompt.settles && !slices.ContainsFunc(list, isFirm) && !remains.inAny(list)
	for _, files := range [][]string{e.files, f.Opened} {
		if len(evidence) == 0 && !general {
			evidence = files[max(len(files)-maxFallback, 0):]
		}
	}
	return f.memo.Vet(ctx, evidence)
}

// withoutEchoes drops what the agent only repeated from a note, which must not come back as new.
func (s *session) withoutEchoes(ctx context.Context, list []sentence) ([]sentence, error) {
	const compared, repeated = 5, 0.85
	if len(list) == 0 {
		return nil, nil
	}
	similar, err := s.memo.Similar(ctx, join(list), compared)
	for _, it := range similar {
		if it.Type == workspace.Summary || it.Type == workspace.Observation || it.IsCapture() && it.Session == s.about.ID {
			continue
		}
		if share(topic(join(list)), terms.Index(it.Text)) >= repeated && !retraction.inAny(list) {
			return nil, err
		}
		list = slices.DeleteFunc(list, func(s sentence) bool { return repeats(s.text, it.Text) })
	}
	return list, err
}
