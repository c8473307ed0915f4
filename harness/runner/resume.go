package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/results"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/workspace"
)

const savedFor = 30 * 24 * time.Hour

// savedResults is a folder with a file for each task that a work tree has finished.
type savedResults string

func savedResultsOf(memo *client.Client, options client.Options) savedResults {
	var root string
	if clone := memo.Clone(); clone != nil {
		root = clone.Root
	}
	return savedResults(filepath.Join(results.Dir(memo.Home()), home.Name(root, options.Getenv("MEMO_WORKSPACE_ID"), options.Workspace)))
}

func (s savedResults) path(j *job) string { return filepath.Join(string(s), j.key+".json") }

func (s savedResults) save(j *job) error {
	saved := results.Saved{Model: j.Model, Output: redact.Text(j.Output), ToolsRefused: j.ToolsRefused}
	for _, f := range j.Findings {
		if f.State != workspace.Rejected || f.Revision > 0 { // else the id is another item's
			saved.Findings = append(saved.Findings, f.ID)
		}
	}
	return saved.Write(s.path(j))
}

// forget drops what the jobs will redo, which a later resume must not mistake for
// this run's work, and whatever is old.
func (s savedResults) forget(jobs []*job) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	for _, j := range jobs {
		if err := os.Remove(s.path(j)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > savedFor {
			_ = os.Remove(filepath.Join(string(s), entry.Name()))
		}
	}
	return nil
}

// resume marks as done the jobs that an earlier run finished, if that is wanted.
// The model is no part of a job's key, so that a run can go on with another.
func (r *run) resume(ctx context.Context) error {
	for _, j := range r.inOrder() {
		parts := []string{j.ID, j.Agent, j.system, j.text}
		for _, need := range j.needs {
			parts = append(parts, need.key)
		}
		j.key = home.Name(parts...)
		if saved, ok := results.Read(r.saved.path(j)); ok && r.options.Resume && j.isReady() {
			if err := j.restore(ctx, saved); err != nil {
				return fmt.Errorf("resume %s: %w", j.ID, err)
			}
			r.tell(j.ID, Done, "kept from an earlier run")
		}
	}
	if r.options.DryRun {
		return nil
	}
	return r.saved.forget(slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.Resumed }))
}

func (j *job) restore(ctx context.Context, saved results.Saved) error {
	j.State, j.Resumed, j.Model, j.Output, j.ToolsRefused = Done, true, saved.Model, saved.Output, saved.ToolsRefused
	for _, id := range saved.Findings {
		if finding, err := j.memo.Get(ctx, id); err == nil {
			j.Findings = append(j.Findings, *finding)
		} else if !errors.Is(err, client.ErrNotFound) {
			return err
		}
	}
	return nil
}
