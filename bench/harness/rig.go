package main

import (
	"log"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
)

// rig is a clone that `memo init` has wired, and a user who trusts its folder.
type rig struct {
	*sandbox.Box
	model *model

	claims int
	broken []string
}

const dummyKey = "dummy-key"

func newRig(corpus string) *rig {
	r := &rig{Box: sandbox.New(corpus), model: newModel()}
	r.Write("../home/.claude.json", must.JSON(object{
		"hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{dummyKey}},
		"projects": object{r.Repo: object{"hasTrustDialogAccepted": true}},
	}))
	r.Env = append(r.Env, "TERM=xterm-256color", "XDG_RUNTIME_DIR="+r.Dir+"/tmp", "CLAUDE_CODE_TMPDIR="+r.Dir+"/tmp",
		"ANTHROPIC_BASE_URL="+r.model.URL, "ANTHROPIC_API_KEY="+dummyKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	r.Run("", "memo", "init", "--harness", "claude")
	return r
}

func (r *rig) close() {
	r.model.Close()
	if r.broken != nil {
		r.Write("../requests.jsonl", strings.Join(r.model.requests, "\n"))
		log.Println("kept", r.Dir)
	} else {
		r.Remove()
	}
}

// claude runs one headless session, and returns the model's requests and the
// session's own report.
func (r *rig) claude(prompt string, steps []step, flags ...string) (requests []string, report string) {
	args := slices.Concat([]string{"-p", prompt, "--output-format", "json"}, flags)
	requests = r.model.play(steps, func() { report = r.Run("", claudeProgram(), args...) })
	return requests, report
}
