package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/workspace"
)

// oneMemory reads a file in which Claude Code keeps one memory, with its reasons.
func oneMemory(doc *markdown.Document, all []*section) (_ []Point, ok bool) {
	kind := cmp.Or(doc.Get("metadata.type"), doc.Get("type"))
	all = slices.DeleteFunc(slices.Clone(all), func(s *section) bool { return len(s.nodes) == 0 })
	if !slices.Contains([]string{"user", "feedback", "project", "reference"}, kind) || len(all) > 1 {
		return nil, false
	}
	if len(all) == 0 {
		return newPoints(1, "", plain(doc.Get("description")), workspace.Fact), true
	}
	s := all[0]
	body := wholeText(s.nodes)
	if len(body) > maxWhole || s.nodes[0].isListed() {
		return nil, false
	}
	guess := typeOf(s.headings, s.nodes[0].text)
	switch {
	case kind == "user":
		guess = workspace.Preference
	case kind == "feedback" && guess == workspace.Fact: // a preference would follow the user to other repos
		guess = workspace.Convention
	}
	return newPoints(s.nodes[0].Line, s.context(""), body, guess), true
}

// decisionRecord reads a record with a title and one section that is the decision. The
// options and the former state of things are not true now, so they are left out.
func decisionRecord(doc *markdown.Document, all []*section, status string) (points []Point, ok bool) {
	isDecision := func(s *section) bool { return cues.Get().decision.MatchString(s.name()) }
	at := slices.IndexFunc(all, isDecision)
	if at < 0 || len(all[at].headings) > 2 || slices.ContainsFunc(all[at+1:], isDecision) {
		return nil, false
	}
	decision, name, kind := all[at], plain(doc.Get("title")), workspace.Decision
	if len(decision.headings) == 2 {
		name = decision.headings[0]
	}
	switch {
	case strings.HasPrefix(status, "rejected"):
		name, kind = labelled("Rejected", name), workspace.DeadEnd
	case cues.Get().undecided.MatchString(status), cues.Get().withdrawn.MatchString(status):
		return nil, true
	}
	points = decision.asOne(name, kind)
	for _, s := range all[at+1:] {
		switch context := strings.TrimPrefix(name+" > "+s.name(), " > "); {
		case cues.Get().outcome.MatchString(s.name()) || len(s.headings) > 1 && cues.Get().outcome.MatchString(s.headings[len(s.headings)-2]):
			if kind == workspace.Decision {
				points = append(points, s.asOne(context, workspace.Fact)...)
			}
		case slices.Contains(s.headings, decision.name()):
			points = append(points, s.asOne(context, kind)...)
		}
	}
	return points, true
}

// withdrawn returns what a record that is superseded, deprecated or rejected said while it
// stood. A proposed one is not withdrawn, since the branch may only be behind.
func withdrawn(source string) []Point {
	doc := markdown.Parse(source)
	status := recordStatus(doc)
	if cues.Get().undecided.MatchString(status) || !cues.Get().withdrawn.MatchString(status) && !strings.HasPrefix(status, "rejected") {
		return nil
	}
	points, _ := decisionRecord(doc, sections(doc), "accepted")
	return points
}

// asOne makes a section one point, unless it is too long for that.
func (s *section) asOne(context string, kind workspace.Type) (points []Point) {
	if body := wholeText(s.nodes); body != "" && len(body) <= maxWhole {
		return newPoints(s.nodes[0].Line, context, body, kind)
	}
	for _, p := range passages(s.nodes, "", "") {
		points = append(points, newPoints(p.line, context, labelled(p.lead, p.text), kind)...)
	}
	return points
}

// recordStatus returns, in lower case, what a record's front matter, "Status" section or
// "Status:" line says.
func recordStatus(doc *markdown.Document) string {
	said := []string{doc.Get("status")}
	for _, b := range doc.Blocks {
		if n := len(b.Headings); n > 0 && b.Kind != markdown.Heading && strings.EqualFold(title(b.Headings[n-1].Text), "status") {
			said = append(said, plain(b.Text))
			continue
		}
		for line := range strings.Lines(b.Text) {
			if status, ok := strings.CutPrefix(strings.ToLower(plain(line)), "status:"); ok {
				said = append(said, plain(status))
			}
		}
	}
	return strings.ToLower(strings.TrimSpace(strings.Join(said, " ")))
}
