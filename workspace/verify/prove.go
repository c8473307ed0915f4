package verify

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// Draft is an item on its way through the gate.
type Draft struct {
	Item     *workspace.Item // its id, text, visibility and edges count
	Evidence []workspace.Evidence
	// Record is what hooks saw in this checkout lately. It is called only for
	// ran: and said: evidence.
	Record func() Record
	// Attested holds pins of ran: and said: evidence, by spelling, that were
	// accepted for this same text and need no second check.
	Attested map[string]workspace.Pin
}

// Outcome is the gate's answer.
type Outcome struct {
	workspace.Proof
	// Hints are for the writer alone. They may quote files and commands, so they
	// are never stored.
	Hints []string
}

// refusal says why a piece of evidence is false.
type refusal struct{ reason, hint string }

func refuse(format string, args ...any) *refusal {
	return &refusal{reason: fmt.Sprintf(format, args...)}
}

// Prove checks a draft's evidence against the checkout, and pins it.
func (c *Checker) Prove(d Draft) Outcome {
	out := Outcome{Proof: workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{}}}
	var reasons []string
	for _, e := range d.Evidence {
		pin, no := c.pin(d, &e)
		if slices.Contains(out.Evidence, e.String()) {
			continue
		}
		pin.Version = workspace.PinVersion
		out.Evidence, out.Pins = append(out.Evidence, e.String()), append(out.Pins, pin)
		if no != nil {
			reasons = append(reasons, no.reason)
			if no.hint != "" {
				out.Hints = append(out.Hints, no.hint)
			}
		}
	}
	switch {
	case len(reasons) > 0:
		out.Gate, out.Rejection, out.Pins = workspace.GateRejected, strings.Join(reasons, "; "), nil
	case c.checkout == nil && slices.ContainsFunc(d.Evidence, namesCode):
		out.Gate, out.Pins = workspace.GatePending, nil
		out.Hints = append(out.Hints, "there is no clone here to check the evidence in; `memo check --repin ID` in one will")
	case !slices.ContainsFunc(d.Evidence, func(e workspace.Evidence) bool { return BearsOn(e, d.Item.Text) }):
		out.Gate = workspace.GatePending
	}
	return out
}

func namesCode(e workspace.Evidence) bool { return e.Ref.Path != "" }

// pin may complete e, as it does an item's short id.
func (c *Checker) pin(d Draft, e *workspace.Evidence) (workspace.Pin, *refusal) {
	if e.IsHistory() {
		e.Text = workspace.CleanText(e.Text) // as the record is
		if pin, ok := d.Attested[e.String()]; ok {
			return pin, nil
		}
		when, no := d.Record().attest(*e)
		return workspace.Pin{Attested: when}, no
	}
	switch {
	case e.Kind == workspace.ReferenceEvidence:
		e.Text = workspace.CleanText(e.Text)
		return workspace.Pin{}, nil
	case e.Kind == workspace.ItemEvidence:
		return workspace.Pin{}, c.cite(d.Item, e)
	case workspace.CleanText(e.String()) != e.String():
		return workspace.Pin{}, refuse("the evidence in %s holds a secret or a control character; cite the file or its lines instead", e.Ref.Path)
	case c.checkout == nil:
		return workspace.Pin{}, nil
	}
	e.Ref.Name, e.To.Name = canonical(c.checkout, e.Ref), canonical(c.checkout, e.To)
	pin := workspace.Pin{Commit: c.checkout.Head(), Dirty: c.checkout.Modified(e.Ref.Path)}
	if pin.Commit != "" {
		pin.CommitTime = c.checkout.HeadTime().Unix()
	}
	if e.To.Path != "" {
		pin.Dirty = pin.Dirty || c.checkout.Modified(e.To.Path)
		return pin, c.proveEdge(*e)
	}
	no := c.pinFile(*e, &pin)
	if no == nil && pin.FileHash != "" { // a secret gets no hash at all
		c.pinFootprint(*e, d.Item.Text, &pin)
	}
	return pin, no
}

func (c *Checker) pinFile(e workspace.Evidence, pin *workspace.Pin) *refusal {
	content, no := c.readForPin(e.Ref)
	if no != nil {
		return no
	}
	pin.FileHash = hashFile(content)
	if no := c.pinStored(e, pin); no != nil {
		return no
	}
	switch e.Kind {
	case workspace.SymbolEvidence:
		return c.pinSymbol(e.Ref, pin)
	case workspace.LinesEvidence:
		lines := splitLines(content)
		if e.Last > len(lines) {
			return refuse("%s ends at line %d", e.Ref.Path, len(lines))
		}
		lines = lines[e.First-1 : e.Last]
		if len(bytes.TrimSpace(bytes.Join(lines, nil))) == 0 {
			return refuse("%s is blank", e)
		}
		pin.FirstLineHash, pin.LinesHash = hash(lines[0]), hashLines(lines)
	case workspace.QuoteEvidence:
		return pinQuote(e, content, pin)
	case workspace.KeyEvidence:
		return c.pinKey(e, content, pin)
	}
	return nil
}

func (c *Checker) readForPin(ref codegraph.Ref) ([]byte, *refusal) {
	content, err := c.checkout.Read(ref.Path)
	switch {
	case errors.Is(err, ErrMissing):
		return nil, refuse("%s does not exist%s", ref.Path, offer(c.nearFile(ref)))
	case errors.Is(err, ErrRefused):
		return nil, refuse("%v", err)
	case err != nil:
		return nil, refuse("%s cannot be evidence: %v", ref.Path, err)
	}
	return content, nil
}

func (c *Checker) pinSymbol(ref codegraph.Ref, pin *workspace.Pin) *refusal {
	outline, err := c.checkout.Outline(ref.Path)
	if err != nil {
		if span, ok := lineAnchor(ref); ok {
			return refuse("%s is not a symbol%s", ref, offer([]string{span}))
		}
		return refuse(`%s: %v; cite %s:"some text" or %[3]s:FIRST-LAST`, ref, err, ref.Path)
	}
	if !outline.pin(ref.Name, pin) {
		return refuse("%s has no symbol %s%s", ref.Path, ref.Name, offer(c.nearSymbol(ref, outline)))
	}
	return nil
}

// pin records the symbol with that name, and reports whether there is one.
func (o Outline) pin(name string, pin *workspace.Pin) bool {
	symbol, found := o.find(name)
	if !found {
		return false
	}
	pin.Fingerprint, pin.FingerprintVersion = symbol.Fingerprint, o.Version
	pin.Signature, pin.Line = workspace.CleanText(symbol.Signature), symbol.Line
	for _, other := range o.Symbols {
		if other.Fingerprint == symbol.Fingerprint && other.Name != symbol.Name {
			pin.Twins = append(pin.Twins, other.Name)
		}
	}
	return true
}

func (c *Checker) proveEdge(e workspace.Evidence) *refusal {
	graph := c.checkout.Graph()
	for _, end := range []codegraph.Ref{e.Ref, e.To} {
		if _, no := c.readForPin(end); no != nil {
			return no
		}
		if _, err := c.checkout.Outline(end.Path); err != nil {
			return refuse("%s is not in the code graph: %v", end.Path, err)
		}
		if end.Name != "" {
			if no := c.pinSymbol(end, &workspace.Pin{}); no != nil {
				return no
			}
		}
	}
	from, verb, to := edgeWords(e)
	switch presence := edgePresence(graph, e); {
	case presence == codegraph.Present && e.Negated:
		return refuse("%s does %s %s", from, verb, to)
	case presence == codegraph.Possible && e.Negated:
		return refuse("%s has an unresolved %s that could be %s; cite %[1]s itself", from, verb, to)
	case presence == codegraph.Possible:
		return refuse("the graph cannot tell whether %s %ss %s; cite %[1]s itself", from, verb, to)
	case presence == codegraph.Absent && !e.Negated:
		return refuse("%s does not %s %s%s", from, verb, to, offer(nearEdge(graph, e)))
	}
	return nil
}

func (c *Checker) cite(it *workspace.Item, e *workspace.Evidence) *refusal {
	cited, err := c.items.Find(e.Text)
	if err != nil {
		return refuse("%s: %v", e, err)
	}
	e.Text = cited.ID
	short := "item:" + workspace.ShortID(cited.ID)
	switch {
	case c.restsOn(cited, it.ID, map[string]bool{}):
		return refuse("%s rests on this note, and evidence cannot form a cycle", short)
	case slices.ContainsFunc(it.Edges, func(edge workspace.Edge) bool {
		return edge.Kind == workspace.Supersedes && c.restsOn(cited, edge.To, map[string]bool{})
	}):
		return refuse("%s is, or rests on, what this note supersedes, so it cannot be its evidence too", short)
	case cited.Visibility == workspace.Private && it.Visibility != workspace.Private:
		return refuse("%s is private, and a shared note cannot cite it; share it first", short)
	}
	if r := c.Read(cited); r.State != workspace.Verified {
		return refuse("%s is %s (%s), and only a verified note can be evidence", short, r.State, r.Reason)
	}
	return nil
}

func (c *Checker) restsOn(it *workspace.Item, id string, seen map[string]bool) bool {
	if it.ID == id {
		return true
	}
	seen[it.ID] = true
	return slices.ContainsFunc(it.Cites(), func(citedID string) bool {
		cited, err := c.items.Find(citedID)
		return err == nil && !seen[cited.ID] && c.restsOn(cited, id, seen)
	})
}
