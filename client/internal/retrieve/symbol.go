package retrieve

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	maxClassLines = 80 // from this size a class is shown as its methods
	minBodyLines  = 6  // less of a body says no more than its signature
)

// card is the sections that describe one symbol.
type card struct {
	signature, doc, notes, body, members, callers, callees *section

	bodyHasSignature bool
	target           *card // of the symbol that this one only renames
}

// addCard shows a symbol's title, and lays out the rest for fillCard.
func (a *answer) addCard(n *node) *card {
	a.say("## "+n.title(), n)
	c := a.layOut(n)
	if target := a.aliased(n); target != nil {
		c.body.rows = nil // only a type and the other's name
		a.say("## Which is another name for "+target.title(), target)
		c.target = a.layOut(target)
		if !c.target.bodyHasSignature && len(c.target.body.rows) > 0 {
			c.target.signature.rows = nil // the same as the one above
		}
	}
	return c
}

func (a *answer) layOut(n *node) *card {
	body, whole := a.body(n)
	c := &card{
		bodyHasSignature: whole,
		doc:              a.add(&section{rows: []row{{text: docLine(a.doc(n), maxSignature)}}}),
		signature:        a.add(&section{rows: []row{{text: n.signatureLine(maxSignature)}}}),
		body:             a.add(body),
		members:          a.add(listOf("Methods:", n.members, outlineRow)),
		notes:            a.add(a.notes(first(n.withMembers(), maxRows)...)),
		callers:          a.add(byFile("Called by", n.callers, a.listLength(), false)),
		callees:          a.add(byFile("Calls", n.callees, a.listLength(), false)),
	}
	for i := range c.members.rows {
		c.members.rows[i].hits = nil
	}
	// Go declares methods outside their type.
	if len(n.members) > 0 && n.members[0].Line <= n.EndLine && n.members[0].Line >= n.Line && len(c.body.rows) > 0 {
		if len(c.body.rows) > maxClassLines {
			c.body.rows = nil
		} else {
			c.members.rows = nil
		}
	}
	return c
}

// fillCard spends at most share on a card: first on what no file would tell
// its reader, then on the body, then on longer lists.
func (a *answer) fillCard(c *card, share int) {
	kept := max(0, a.room-share)
	a.room -= kept
	cards := []*card{c}
	if c.target != nil {
		cards = append(cards, c.target)
	}
	for _, c := range cards {
		a.fill(c.signature, 1)
		a.fill(c.doc, 1)
		a.fill(c.notes, maxNotes)
		a.fill(c.callers, 3)
		a.fill(c.callees, 3)
	}
	for _, c := range cards {
		a.fillWithin(c.members, a.room*4/5)
		a.fillWithin(c.body, a.room*9/10)
		if c.body.shown < min(len(c.body.rows), minBodyLines) {
			a.hide(c.body)
		} else if c.body.shown > 0 && c.bodyHasSignature {
			a.hide(c.signature)
		}
	}
	for _, c := range cards {
		a.fill(c.callers, maxRows)
		a.fill(c.callees, maxRows)
	}
	a.room += kept
}

func (a *answer) showSymbol(n *node, namesakes []*node) {
	c := a.addCard(n)
	others := a.addNamesakes(slices.DeleteFunc(namesakes, func(other *node) bool { return other == a.aliased(n) }))
	a.fillCard(c, a.room*5/6)
	a.fill(others, a.listLength())
}

func (a *answer) addNamesakes(nodes []*node) *section {
	return a.add(listOf("Others of that name (ask for one by its path):", nodes, titleRow))
}

// showCallees lists what a symbol calls, or what a file imports.
func (a *answer) showCallees(nodes []*node) {
	n := nodes[0]
	a.say("## "+n.title(), n)
	if target := a.aliased(n); target != nil {
		n = target
		a.say("## Which is another name for "+n.title(), n)
	}
	list := fileList("Imports", n.file.imports)
	if n.Name != "" {
		var callees []*node
		for _, part := range n.withMembers() {
			callees = append(callees, part.callees...)
		}
		slices.SortFunc(callees, compareNodes)
		callees = slices.DeleteFunc(slices.Compact(callees), func(m *node) bool { return slices.Contains(n.members, m) })
		list = listOf(fmt.Sprintf("Calls (%d):", len(callees)), callees, a.entryRow)
	}
	if len(list.rows) == 0 {
		a.say("The graph has nothing in this repo that it calls or imports.")
	}
	a.fill(a.add(list), maxRows)
	a.fill(a.addNamesakes(nodes[1:]), 3)
}

// showUnknown answers a single word or path that names nothing.
func (a *answer) showUnknown(text string) {
	text = unquote(text)
	where, name, inFile := strings.Cut(text, "#")
	isPath := !inFile && strings.ContainsAny(text, `/\`)
	switch {
	case isPath:
		name = stemOf(cleanPath(text))
	case !inFile:
		name = strings.TrimPrefix(path.Ext("."+text), ".")
	}
	var near []*node
	if tops := a.findFiles(where); inFile && len(tops) > 0 {
		a.say(fmt.Sprintf("No symbol named %q is in %s.", prose(name, maxBrief), tops[0].ref()))
	} else {
		a.say(fmt.Sprintf("No symbol or source file is named %q.", prose(text, maxBrief)))
	}
	if isPath || inFile {
		for _, f := range first(a.byStem[strings.ToLower(stemOf(where))], 3) {
			near = append(near, f.top)
		}
	}
	near = slices.Insert(near, 0, first(a.nearNames(name), 3)...)
	matches, _ := a.find(text, 5)
	for _, n := range matches {
		if !slices.Contains(near, n) {
			near = append(near, n)
		}
	}
	a.fill(a.add(listOf("Near names:", first(near, 6), titleRow)), 6)
}

// showMatches answers a phrase: the best match in full, the next in brief.
func (a *answer) showMatches(query string) {
	nodes, unknown := a.find(query, a.listLength())
	if len(nodes) == 0 {
		a.say(fmt.Sprintf("No symbol matches %q. Names, paths and doc lines are indexed, not bodies: try other words, or grep.", prose(query, maxBrief)))
		var near []*node
		for _, word := range first(unknown, 3) {
			near = append(near, first(a.nearNames(word), 2)...)
		}
		a.fill(a.add(listOf("Near names:", near, titleRow)), len(near))
		return
	}
	c := a.addCard(nodes[0])
	others := a.add(listOf("Other matches:", nodes[1:], a.entryRow))
	notes := a.add(a.notes(nodes[1:]...))
	if len(unknown) > 0 {
		a.say("These matches do not have: " + prose(strings.Join(unknown, ", "), maxBrief))
	}
	a.fill(c.signature, 1)
	a.fill(c.doc, 1)
	a.fillWithin(others, a.room*2/3)
	a.fill(notes, maxNotes)
	// The best match of a phrase is a guess, so its body is not worth a large budget.
	a.fillCard(c, 300+a.req.Budget/10)
}
