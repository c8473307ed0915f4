package api

import "time"

// Workspace answers GET W. GET /v1/workspaces lists all that the caller may
// read, those that no repo uses any more included.
type Workspace struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"` // the repo or pipeline that it was made for
	Account  string         `json:"account"`
	Role     Role           `json:"role"`
	Pipeline string         `json:"pipeline"`
	Repos    []PipelineRepo `json:"repos"` // bound to it now
	Items    int            `json:"items"` // that the caller may read
	Created  time.Time      `json:"created"`
	// Aliases are the other keys that lead the caller here: former ones, other
	// spellings and, for a guest, those that they joined with.
	Aliases []string `json:"aliases,omitempty"`
}

// Pipeline is a group of repos on one workspace. GET /v1/pipelines lists them.
type Pipeline struct {
	Name      string         `json:"name"`
	Workspace string         `json:"workspace"`
	Repos     []PipelineRepo `json:"repos"`
}

// PipelineRepo is a repo key with its optional label.
type PipelineRepo struct {
	Repo        string `json:"repo"`
	Environment string `json:"environment"`
}

// NewPipeline is the body of POST /v1/pipelines, which answers with a
// [PipelineChange]. It does everything or nothing.
type NewPipeline struct {
	Name        string         `json:"name"`
	Repos       []PipelineRepo `json:"repos"`
	Extend      bool           `json:"extend,omitempty"` // add the repos to the pipeline that has this name
	AllowRebind bool           `json:"allow_rebind,omitempty"`
	CopyItems   bool           `json:"copy_items,omitempty"`
	DryRun      bool           `json:"dry_run,omitempty"` // plan as if AllowRebind, and change nothing
}

// PipelineChange says which repos moved. It also answers
// DELETE /v1/pipelines/{pipeline} and DELETE /v1/bindings/pipeline?repo=KEY, which
// return all of a pipeline's repos, or one, to where they were before.
type PipelineChange struct {
	Name      string `json:"name"`
	Workspace string `json:"workspace"` // the pipeline's
	Moves     []Move `json:"moves"`
}

// Move is one repo's change of workspace.
type Move struct {
	PipelineRepo
	From         string `json:"from"` // empty if it had none
	FromPipeline string `json:"from_pipeline,omitempty"`
	To           string `json:"to"`     // empty if it is now unbound
	Items        int    `json:"items"`  // this repo's that stay in From, as the caller sees them
	Copied       int    `json:"copied"` // of those, how many were copied to To
}
