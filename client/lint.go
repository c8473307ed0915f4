package client

import (
	"context"
	"errors"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/lint"
)

type (
	// LintOptions say what [Lint] checks, and whether it fixes.
	LintOptions = lint.Options
	// LintReport is what [Lint] found.
	LintReport = lint.Report
	// Finding is a reference of an instruction file that no longer holds.
	Finding = lint.Finding
)

// Lint checks the instruction files of the clone that holds opts.Dir against its
// code. It needs no [Init]. A fix that fails is an error beside the report.
func Lint(ctx context.Context, opts Options, what LintOptions) (*LintReport, error) {
	dir := opts.withDefaults().Dir
	repo, err := gitrepo.Open(dir)
	if errors.Is(err, gitrepo.ErrNotRepo) {
		return nil, notRepo(dir)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	return lint.Run(ctx, repo, what)
}
