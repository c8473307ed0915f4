// Package rank orders items, for the gateway, a machine's copy and the hooks alike. It
// says what an index keeps of an item, how a score is made up, and which code is near a
// task. It reads only the index that it is given.
//
// Only [Parts], which package client returns, is for users. The rest is exported for
// memo's other folders, and may change in any release.
package rank

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/memo/memo/workspace"
)

// Parts make up a score. The signals add up, and a full match by one is worth
// 1; the weights then multiply the sum.
type Parts struct {
	Text     float64 `json:"text"`     // BM25; three rare words are a full match
	Code     float64 `json:"code"`     // nearness of its evidence to the task's code
	Semantic float64 `json:"semantic"` // nearness of its embedding
	Session  float64 `json:"session"`  // matches written just before or after it
	Edges    float64 `json:"edges"`    // a match that an edge joins it to
	// Only a lens without a task has these two.
	Central float64 `json:"central,omitempty"` // how much of the code depends on its evidence
	Used    float64 `json:"used,omitempty"`    // how often it was served for a task

	Type  float64 `json:"type"`
	Age   float64 `json:"age"`
	State float64 `json:"state"` // 1 until a reader has checked it
}

// Score combines the parts.
func (p Parts) Score() float64 {
	var sum float64
	for _, signal := range signals {
		sum += *signal.part(&p)
	}
	return sum * p.Type * p.Age * p.State
}

// WithoutTask parts a score into what comes from the reader's branch and what would be
// the same on any. Age is left out of both, and so are the lifts, which mix the two.
func (p Parts) WithoutTask() (near, prominence float64) {
	weight := p.Type * p.State
	return (p.Text + p.Code + p.Semantic) * weight, (p.Central + p.Used) * weight
}

// String shows the score as a sum, without the signals that are zero.
func (p Parts) String() string {
	var terms []string
	for _, signal := range signals {
		if value := *signal.part(&p); value > 0 {
			terms = append(terms, fmt.Sprintf("%s %.2f", signal.name, value))
		}
	}
	if len(terms) == 0 {
		return "0.00: no match"
	}
	return fmt.Sprintf("%.2f = (%s) × type %.2f × age %.2f × state %.2f", p.Score(), strings.Join(terms, " + "), p.Type, p.Age, p.State)
}

// typeWeight favours what saves an agent from a mistake, and discounts what a
// machine made.
func typeWeight(t workspace.Type) float64 {
	switch t {
	case workspace.Gotcha, workspace.DeadEnd:
		return 1.1
	case workspace.Summary:
		return 0.8
	case workspace.Observation:
		return 0.5
	default:
		return 1
	}
}

// AgeWeight is mild for notes, since evidence tells whether they still hold,
// and steep for records of past work. It changes once a day, at midnight UTC.
func AgeWeight(t workspace.Type, written, now time.Time) float64 {
	floor, halfLife := 0.9, 90.0
	if t == workspace.Observation || t == workspace.Summary {
		floor, halfLife = 0.5, 7
	}
	return floor + (1-floor)*math.Exp2(-float64(Days(written, now))/halfLife)
}

// Days counts the UTC dates from written to now.
func Days(written, now time.Time) int {
	const day = 24 * 60 * 60
	return int(max(now.Unix()/day-written.Unix()/day, 0))
}

// StateWeight puts what holds here before what may not.
func StateWeight(s workspace.State) float64 {
	switch s {
	case workspace.Verified:
		return 1
	case workspace.Unchecked, workspace.Disputed, workspace.Stale, workspace.Pending:
		return 0.8
	default:
		return 0.4
	}
}
