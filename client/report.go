package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// report tells the gateway which items hold on the default branch, for readers who
// do not have this code. With the same commit and items as last time it has
// nothing to add.
func (s *session) report(ctx context.Context) error {
	commit, err := s.repo.DefaultCommit(ctx)
	if err != nil || commit == "" || s.conn.Repo == "" {
		return err
	}
	position, err := s.local.Position(ctx)
	if err != nil {
		return err
	}
	mark, stamp := "report "+s.place.Repo, fmt.Sprint(commit, position)
	if last, err := s.local.Mark(ctx, mark); err != nil || last == stamp {
		return err
	}
	var current api.ReportHead
	if err := s.conn.Get(ctx, s.path("/reports/latest"), &current); err != nil {
		return err
	}
	if !s.precedes(ctx, commit, current.Commit) {
		if err := s.sendReport(ctx, commit, current); err != nil {
			return err
		}
	}
	return s.local.SetMark(ctx, mark, stamp)
}

// precedes reports whether a is known to be an ancestor of b, and not b itself.
func (s *session) precedes(ctx context.Context, a, b string) bool {
	return a != "" && b != "" && a != b && s.repo.IsAncestor(ctx, a, b) == gitrepo.Ancestor
}

func (s *session) sendReport(ctx context.Context, commit string, current api.ReportHead) (err error) {
	report := api.Report{ReportHead: api.ReportHead{Commit: commit}}
	if report.CommitTime, err = s.repo.CommitTime(ctx, commit); err != nil {
		return err
	}
	if s.precedes(ctx, current.Commit, commit) {
		report.Follows = current.Commit
	}
	verdicts, err := s.verdicts(ctx, commit)
	if err != nil {
		return err
	}
	if len(verdicts) == 0 && commit != current.Commit {
		return s.conn.Post(ctx, s.path("/reports"), report, nil)
	}
	for report.Verdicts = range slices.Chunk(verdicts, api.MaxBatch) {
		if err := s.conn.Post(ctx, s.path("/reports"), report, nil); err != nil {
			return err
		}
	}
	return nil
}

// verdicts checks every item at a commit, and returns what the gateway does not know.
func (s *session) verdicts(ctx context.Context, commit string) (news []api.Verdict, err error) {
	v, err := s.localView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	checker := v.at(commit)
	err = s.local.Each(ctx, func(it *workspace.Item) bool {
		found, known := checker.Report(it), it.Report
		if found != nil && (known == nil || known.Holds != found.Holds || known.Reason != found.Reason || !slices.Equal(known.Where, found.Where)) {
			news = append(news, api.Verdict{ID: it.ID, Revision: it.Revision, Holds: found.Holds, Reason: found.Reason, HeldAt: found.HeldAt, Where: found.Where})
		}
		return ctx.Err() == nil
	})
	return news, err
}
