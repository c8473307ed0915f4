package client

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/workspace"
)

const lensTokensCount = "lens tokens"

// Stats say what a workspace holds, and what memo has cost and saved.
type Stats struct {
	Items        int                     `json:"items"` // observations aside
	Observations int                     `json:"observations"`
	States       map[workspace.State]int `json:"states"` // of the items, in this checkout
	Types        map[workspace.Type]int  `json:"types"`

	// LensTokens is the input that this workspace's lenses gave agents on this
	// machine, by an estimate that errs high.
	LensTokens int `json:"lens_tokens"`
	// Reuses counts the items that matched a later session's task, in all of the
	// member's workspaces. SavedOutputTokens is the gateway's estimate for them.
	Reuses            int64 `json:"reuses"`
	SavedOutputTokens int64 `json:"saved_output_tokens"`
	Offline           bool  `json:"offline,omitempty"` // so those two are unknown
}

// Stats checks every item, so it takes as long as listing them does.
func (c *Client) Stats(ctx context.Context) (*Stats, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	savings, err := v.Notes.Savings()
	if err != nil {
		return nil, err
	}
	s := &Stats{States: map[workspace.State]int{}, Types: map[workspace.Type]int{}, Offline: savings == nil}
	s.Reuses, s.SavedOutputTokens = valueOf(savings).Reuses, valueOf(savings).SavedTokens
	if s.LensTokens, err = c.replica.Copy.Count(ctx, lensTokensCount); err != nil {
		return nil, err
	}
	return s, v.Each(func(it *workspace.Item) bool {
		if it.Type == workspace.Observation {
			s.Observations++
			return true
		}
		s.Items++
		s.Types[it.Type]++
		s.States[v.Checker.Read(it).State]++
		return true
	})
}

// String is the report that people and agents read.
func (s *Stats) String() string {
	reuses := fmt.Sprintf("%d, an estimated %d output tokens saved, in all your workspaces", s.Reuses, s.SavedOutputTokens)
	if s.Offline {
		reuses = "unknown without the gateway"
	}
	return fmt.Sprintf("notes        %d%s\ntypes        %s\nobservations %d\n"+
		"lenses       %d input tokens given to agents, from this workspace on this machine\n"+
		"reuses       %s",
		s.Items, tally(": ", workspace.States(), s.States), cmp.Or(tally("", workspace.Types(), s.Types), "none"),
		s.Observations, s.LensTokens, reuses)
}

func tally[K ~string](prefix string, order []K, counts map[K]int) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	if parts == nil {
		return ""
	}
	return prefix + strings.Join(parts, ", ")
}
