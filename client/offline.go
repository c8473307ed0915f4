package client

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
)

// Offline says why a Client is working from this machine's copy of the items.
type Offline struct {
	Cause  string    `json:"cause"`
	Copied time.Time `json:"copied,omitzero"` // when the copy was last current; zero if never
}

func (o *Offline) String() string {
	cause, _, _ := strings.Cut(o.Cause, "; ")
	return cause + "; " + o.age()
}

func (o *Offline) age() string {
	age := "under a minute"
	switch d := time.Since(o.Copied); {
	case o.Copied.IsZero():
		return "this machine has no complete copy of the notes"
	case d >= 48*time.Hour:
		age = fmt.Sprintf("%d days", int(d.Hours()/24))
	case d >= 2*time.Hour:
		age = fmt.Sprintf("%d hours", int(d.Hours()))
	case d >= 2*time.Minute:
		age = fmt.Sprintf("%d minutes", int(d.Minutes()))
	case d >= time.Minute:
		age = "a minute"
	}
	return "this machine's copy of the notes is " + age + " old"
}

func (s *session) offline(ctx context.Context, cause error) *Offline {
	return &Offline{Cause: cause.Error(), Copied: s.local.Touched(ctx)}
}

// isAway is false of the embedded gateway, whose failures no wait will mend.
func (s *session) isAway(err error) bool { return s.embedded == nil && remote.Away(err) }

// refreshOrDoWithout is refresh, except that a gateway's being away is no error if
// the copy can stand in for it. That takes knowing whose key this is, since a copy
// holds its member's private items.
func (c *Client) refreshOrDoWithout(ctx context.Context) (away, err error) {
	if err = c.refresh(ctx); !c.isAway(err) {
		return nil, err
	}
	away = err
	member := c.lastReader().Member.ID
	if member == "" {
		member = c.assumeSavedMember()
	}
	if owner, err := c.local.Member(ctx); err != nil {
		return nil, c.brokenCopy(err)
	} else if member == "" || owner != "" && owner != member {
		return nil, away
	}
	return away, c.showOutbox(ctx)
}

// assumeSavedMember lets a machine whose copies were deleted go on writing.
func (s *session) assumeSavedMember() string {
	for member, key := range s.config.Gateways[s.place.Gateway].Keys {
		if key == s.conn.Key {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.reader = reader{Version: readerVersion, Member: api.Member{ID: member, Name: "you"}}
			return member
		}
	}
	return ""
}

func (s *session) goOffline(v *view, cause error) {
	v.offline = s.offline(v.ctx, cause)
	s.noticeOnce("working offline: " + v.offline.String())
}
