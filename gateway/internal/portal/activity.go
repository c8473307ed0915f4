package portal

import (
	"github.com/memo/memo/gateway/internal/portalapi"
	"github.com/memo/memo/internal/protocol"
)

// lens is the items that one session was served at one time.
type lens struct {
	portalapi.Served
	Items []portalapi.Served
}

func activityPage(v *visit) error {
	v.Tab = "activity"
	served := fetch[protocol.Page[portalapi.Served]](v, withQuery("W/servings", "limit", "40", "cursor", v.Get("served")))
	var lenses []lens
	for _, s := range served.Items {
		if n := len(lenses); n == 0 || !lenses[n-1].Time.Equal(s.Time) || lenses[n-1].Member != s.Member || lenses[n-1].Session != s.Session {
			lenses = append(lenses, lens{Served: s})
		}
		last := &lenses[len(lenses)-1]
		last.Items = append(last.Items, s)
	}
	return v.render("activity", "Activity", struct {
		Written    protocol.Page[portalapi.ItemEvent]
		Lenses     []lens
		NextServed string
	}{fetch[protocol.Page[portalapi.ItemEvent]](v, withQuery("W/events", "limit", "20", "cursor", v.Get("written"))), lenses, served.Next})
}
