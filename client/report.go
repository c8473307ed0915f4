package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// reportTries bounds a race with teammates who report at the same moment.
const reportTries = 3

// report tells the gateway which items hold on the default branch, for readers who
// do not have this code, unless someone has seen that branch since this clone did.
func (c *Client) report(ctx context.Context) (err error) {
	commit, err := c.repo.DefaultCommit(ctx)
	if err != nil || commit == "" || c.conn.Repo == "" {
		return err
	}
	seen := c.sighting(ctx, commit)
	for try, done := 0, false; err == nil && !done && try < reportTries; try++ {
		done, err = c.tryReport(ctx, commit, seen)
	}
	return err
}

func (c *Client) tryReport(ctx context.Context, commit string, seen sighting) (done bool, err error) {
	current, err := c.conn.LatestReport(ctx)
	if err != nil {
		return false, err
	}
	report, due := c.succeed(ctx, *current, commit, seen)
	if !due {
		return true, nil
	}
	// Only verdicts that differ from the copy's are sent, so it must have the current ones.
	if err := c.replica.Pull(ctx); err != nil {
		return false, err
	}
	position, err := c.replica.Copy.Position(ctx)
	if err != nil {
		return false, err
	}
	mark, stamp := "report "+c.link.Place.Repo, fmt.Sprint(commit, position, seen.time.UnixNano())
	if last, err := c.replica.Copy.Mark(ctx, mark); err != nil || last == stamp && current.Commit == commit {
		return true, err
	}
	if taken, err := c.sendReport(ctx, report, seen); err != nil || !taken {
		return report.Age == 0, err
	}
	return true, c.replica.Copy.SetMark(ctx, mark, stamp)
}

// succeed says whether a report on the commit should take the current one's place, and
// on what ground. Ancestry alone cannot: a branch that was forced back looks like one
// that has not been fetched. So the later sighting wins, unless the branch only grew.
func (c *Client) succeed(ctx context.Context, current api.ReportHead, commit string, seen sighting) (report api.Report, due bool) {
	report.Commit, report.Age = commit, seen.age()
	later := report.Age != 0 && report.Age < current.Age
	switch {
	case current.Commit == "" || current.Commit == commit:
	case c.precedes(ctx, current.Commit, commit):
		report.Follows = current.Commit
		return report, later || !current.Forced || report.Age == 0 // or it is what the branch was forced back from
	case report.Age == 0 || current.Age == 0: // the gateway, which may be an older one, goes by the commits' times
		return report, !c.precedes(ctx, commit, current.Commit)
	case later, seen.ownWord && current.Forced && !c.has(ctx, current.Commit): // or two unrelated histories take turns
		report.Replaces = current.Commit
	default:
		return report, false
	}
	return report, true
}

// precedes reports whether a is known to be an ancestor of b.
func (c *Client) precedes(ctx context.Context, a, b string) bool {
	return c.repo.IsAncestor(ctx, a, b) == gitrepo.Ancestor
}

func (c *Client) has(ctx context.Context, commit string) bool {
	return c.precedes(ctx, commit, commit)
}

func (c *Client) sendReport(ctx context.Context, report api.Report, seen sighting) (taken bool, err error) {
	if report.CommitTime, err = c.repo.CommitTime(ctx, report.Commit); err != nil {
		return false, err
	}
	verdicts, err := c.verdicts(ctx, report.Commit)
	if err != nil {
		return false, err
	}
	for {
		size := min(len(verdicts), api.MaxBatch)
		report.Age, report.Verdicts, verdicts = seen.age(), verdicts[:size], verdicts[size:]
		inForce, err := c.conn.Report(ctx, report)
		if err != nil {
			return false, err
		}
		if taken = inForce.Commit == report.Commit; !taken || len(verdicts) == 0 {
			return taken, nil
		}
	}
}

// verdicts checks every item at a commit, and returns what the gateway does not know.
func (c *Client) verdicts(ctx context.Context, commit string) (news []api.Verdict, err error) {
	v, err := c.localView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	checker := v.at(commit)
	err = c.replica.Copy.Each(ctx, func(it *workspace.Item) bool {
		found, known := checker.Report(it), it.Report
		if found != nil && (known == nil || known.Holds != found.Holds || known.Reason != found.Reason || !slices.Equal(known.Where, found.Where)) {
			news = append(news, api.Verdict{ID: it.ID, Revision: it.Revision, Holds: found.Holds, Reason: found.Reason, HeldAt: found.HeldAt, Where: found.Where})
		}
		return ctx.Err() == nil
	})
	return news, err
}
