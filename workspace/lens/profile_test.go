package lens_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/workspace/lens"
)

func clues(env string) lens.Clues {
	return lens.Clues{Getenv: func(name string) string {
		for pair := range strings.FieldsSeq(env) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}, Defined: map[string]lens.Profile{"tiny": {Total: 300}, "broken": {Total: 10, Own: 20}}}
}

func TestChooseProfile(t *testing.T) {
	for _, tt := range []struct {
		env, model, configured, name, reason string
		total                                int
	}{
		{"", "", "", "sonnet-pro", "default", 8000},
		{"ANTHROPIC_API_KEY=k", "", "", "sonnet-api", "ANTHROPIC_API_KEY", 8000},
		{"CLAUDE_MODEL=Opus ANTHROPIC_API_KEY=k", "", "", "opus-pro", "Opus", 5000},
		{"ANTHROPIC_MODEL=opus CLAUDE_CODE_MAX_PLAN=1", "", "", "opus-max", "MAX_PLAN", 50000},
		{"ANTHROPIC_MODEL=opus CLAUDE_CODE_MAX_PLAN=true", "claude-sonnet-4", "", "sonnet-max", "sonnet", 16000},
		{"CLAUDE_CODE_MAX_PLAN=false", "", "", "sonnet-pro", "default", 8000},
		{"ANTHROPIC_BASE_URL=http://[::1]:11434", "", "", "local", "BASE_URL", 1500},
		{"OPENAI_BASE_URL=localhost:1234/v1", "", "", "local", "BASE_URL", 1500},
		{"OPENAI_BASE_URL=localhost:1234/v1", "claude-opus-4", "", "opus-pro", "opus", 5000},
		{"ANTHROPIC_BASE_URL=https://localhost.example.com", "", "", "sonnet-pro", "default", 8000},
		{"CLAUDE_MODEL=opus", "", "tiny", "tiny", "config.json", 300},
		{"MEMO_PROFILE=local", "", "tiny", "local", "MEMO_PROFILE", 1500},
	} {
		c := clues(tt.env)
		c.Model, c.Configured = tt.model, tt.configured
		p, err := lens.ChooseProfile(c)
		if err != nil || p.Name != tt.name || p.Total != tt.total || !strings.Contains(p.Reason, tt.reason) {
			t.Errorf("%+v gave %+v, %v", tt, p, err)
		}
	}
}

func TestBadProfileNamesTheFix(t *testing.T) {
	for env, want := range map[string]string{"MEMO_PROFILE=huge": "opus-max", "MEMO_PROFILE=broken": `"total"`} {
		if _, err := lens.ChooseProfile(clues(env)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", env, err)
		}
	}
}
