package portal

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/portalapi"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

const pageSize = "25"

func (v *visit) standings(pairs ...string) protocol.Page[portalapi.Standing] {
	return fetch[protocol.Page[portalapi.Standing]](v, withQuery("W/standings", append(pairs, "limit", pageSize, "cursor", v.Get("cursor"))...))
}

func itemsPage(v *visit) error {
	v.Tab = "items"
	var filters []string
	for _, name := range []string{"q", "state", "type", "tag", "place"} {
		filters = append(filters, name, v.Get(name))
	}
	return v.render("items", "Items", v.standings(filters...))
}

// Queued lists the states that need a person.
func (*visit) Queued() []workspace.State {
	return []workspace.State{workspace.Stale, workspace.Disputed, workspace.Pending}
}

// ToReview counts the items in those states.
func (v *visit) ToReview() (items int) {
	for _, state := range v.Queued() {
		items += v.InState(state)
	}
	return items
}

func reviewPage(v *visit) error {
	v.Tab = "review"
	var filters []string
	for _, state := range v.Queued() {
		if chosen := v.Get("state"); chosen == "" || chosen == string(state) {
			filters = append(filters, "state", string(state))
		}
	}
	if filters == nil {
		return noSuchPage(v)
	}
	return v.render("review", "Review", v.standings(filters...))
}

// evidence is one piece, with its pin and the page of what it names.
type evidence struct {
	Spelling, Link string
	Pin            workspace.Pin
}

// Evidence lists an item's.
func (v *visit) Evidence(it workspace.Item) []evidence {
	all := make([]evidence, len(it.Evidence))
	for i, spelling := range it.Evidence {
		if all[i].Spelling = spelling; i < len(it.Pins) {
			all[i].Pin = it.Pins[i]
		}
		switch e, _ := workspace.ParseEvidence(spelling); {
		case it.Gate == workspace.GateRejected:
		case e.Kind == workspace.ItemEvidence:
			all[i].Spelling, all[i].Link = "item:"+workspace.ShortID(e.Text), v.Link("items/"+e.Text)
		case e.Ref.Path != "":
			all[i].Link = v.codeLink(it.Repo, "file", e.Ref.Path, "symbol", e.Ref.Name)
		}
	}
	return all
}

func itemPath(route, id string) string { return "W/" + route + "/" + url.PathEscape(id) }

func itemPage(v *visit) error {
	v.Tab = "items"
	found := fetch[portalapi.LinkedStanding](v, itemPath("standings", v.r.PathValue("item")))
	history := fetchAll[api.Event](v, itemPath("items", found.Item.ID)+"/history")
	slices.Reverse(history)
	return v.render("item", "Item "+workspace.ShortID(found.Item.ID), struct {
		portalapi.LinkedStanding
		History []api.Event
		Served  protocol.Page[portalapi.Served]
	}{found, history, fetch[protocol.Page[portalapi.Served]](v, withQuery("W/servings", "item", found.Item.ID, "limit", "10", "cursor", v.Get("cursor")))})
}

// Relation words a link from the side of the item on the page.
func (*visit) Relation(link portalapi.Link) string {
	if !link.Inbound {
		return label(link.Kind)
	}
	return map[workspace.EdgeKind]string{
		workspace.Supersedes: "Superseded by", workspace.Contradicts: "Contradicted by",
		workspace.DependsOn: "Needed by", workspace.DerivedFrom: "Source of", "cites": "Cited by",
	}[link.Kind]
}

type editForm struct {
	workspace.Item
	Newer string // the text that someone else saved meanwhile
}

// CitesCode reports whether a new text will have to be pinned.
func (f editForm) CitesCode() bool { return len(f.Paths()) > 0 }

func editPage(v *visit) error {
	v.Tab = "items"
	return v.render("edit", "Edit item", editForm{Item: fetch[workspace.Item](v, itemPath("items", v.r.PathValue("item")))})
}

// saveEdit keeps the item's evidence. A refusal shows the form again, as it was typed.
func saveEdit(v *visit) error {
	v.Tab = "items"
	path := itemPath("items", v.r.PathValue("item"))
	form := editForm{Item: fetch[workspace.Item](v, path)}
	if v.err != nil {
		return v.err
	}
	revision, err := strconv.Atoi(v.Get("revision"))
	if err != nil {
		return refusal.New(api.Invalid, "the form has no revision", "open the item again")
	}
	if revision != form.Revision {
		form.Newer = form.Text
	}
	edited := workspace.CleanText(lines(v.Get("text"))) != form.Text
	form.Text, form.Type, form.Tags = lines(v.Get("text")), workspace.Type(v.Get("type")), []string{}
	for tag := range strings.Lines(v.Get("tags")) {
		if tag = strings.TrimSpace(tag); tag != "" {
			form.Tags = append(form.Tags, tag)
		}
	}
	patch := api.ItemPatch{Revision: revision, Text: &form.Text, Type: &form.Type, Tags: &form.Tags, Agent: agent}
	if patch.AwaitPin = edited && form.CitesCode(); edited && !patch.AwaitPin && hasOnlyUnrelatedEvidence(&form.Item) {
		patch.Proof = &workspace.Proof{Evidence: form.Evidence, Pins: form.Pins, Gate: workspace.GatePending}
	}
	if visibility := v.Get("visibility"); visibility != "" {
		form.Visibility, patch.Visibility = workspace.Visibility(visibility), &form.Visibility
	}
	if err := v.call(http.MethodPatch, path, patch, nil); err != nil {
		return v.show(v.explain(err), "edit", "Edit item", form)
	}
	return v.goBack("edit", 1, workspace.Item{ID: form.ID, Text: form.Text, Tags: form.Tags})
}

// hasOnlyUnrelatedEvidence reports whether an accepted item has evidence, none of which bears on its text.
func hasOnlyUnrelatedEvidence(it *workspace.Item) bool {
	return it.Gate == workspace.GateAccepted && len(it.Evidence) > 0 && !slices.ContainsFunc(it.Evidence, func(spelling string) bool {
		e, err := workspace.ParseEvidence(spelling)
		return err == nil && verify.BearsOn(e, it.Text)
	})
}

// lines undoes what a browser does to a text area's line ends.
func lines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Why gives the reason for an item's state, without its repo's name where the
// workspace has no other.
func (v *visit) Why(s portalapi.Standing) string {
	if len(v.Workspace.Repos) > 1 || s.Item.Repo == "" {
		return s.Reason
	}
	return strings.NewReplacer("holds in "+s.Item.Repo, "evidence holds", "in "+s.Item.Repo+", ", "").Replace(s.Reason)
}
