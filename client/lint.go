package client

import (
	"context"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/lint"
	"github.com/memo/memo/internal/home"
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
	repo, err := join.OpenRepo(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	return lint.Run(ctx, repo, what)
}

// Lint is [Lint] of the whole work tree. It keeps the findings for [Clone.DeadReferences].
func (c *Clone) Lint(ctx context.Context) ([]Finding, error) {
	cache, err := c.lintCache()
	if err != nil {
		return nil, err
	}
	defer func() { _ = cache.Repo.Close() }()
	return cache.Refresh(ctx)
}

// DeadReferences answers at once with the findings that are known. It reports whether
// the work tree has changed since, so that [Clone.Lint] is due.
func (c *Clone) DeadReferences(ctx context.Context) (findings []Finding, due bool, err error) {
	cache, err := c.lintCache()
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = cache.Repo.Close() }()
	return cache.Recent(ctx)
}

func (c *Clone) lintCache() (lint.Cache, error) {
	repo, err := gitrepo.Open(c.Root)
	return lint.Cache{Repo: repo, File: home.StateDir(c.StateDir).Findings()}, err
}
