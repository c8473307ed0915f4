package lens

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/memo/memo/internal/problem"
)

// Profile is the token budget that suits a model and a plan.
type Profile struct {
	Name   string `json:"name,omitempty"`
	Total  int    `json:"total"`
	Own    int    `json:"own"`              // for the agent's own work
	Others int    `json:"others"`           // for other agents' findings
	Reason string `json:"reason,omitempty"` // why it was chosen
}

// DefaultProfile is the profile when nothing points to another.
const DefaultProfile = "sonnet-pro"

func builtInProfiles() map[string]Profile {
	return map[string]Profile{
		DefaultProfile: {Total: 8000, Own: 4000, Others: 2400},
		"sonnet-api":   {Total: 8000, Own: 4000, Others: 2400},
		"opus-pro":     {Total: 5000, Own: 2500, Others: 1500},
		"sonnet-max":   {Total: 16000, Own: 8000, Others: 5000},
		"opus-max":     {Total: 50000, Own: 25000, Others: 18000},
		"local":        {Total: 1500, Own: 700, Others: 300},
	}
}

// String names the profile, with its budget and why it was chosen.
func (p Profile) String() string { return fmt.Sprintf("%s, %d tokens (%s)", p.Name, p.Total, p.Reason) }

// Settings returns the default settings with the profile's shares.
func (p Profile) Settings() Settings {
	s := DefaultSettings()
	if p.Total > 0 && p.Own+p.Others > 0 {
		s.Own, s.Others = float64(p.Own)/float64(p.Total), float64(p.Others)/float64(p.Total)
	}
	return s
}

// Clues are what a profile is chosen from.
type Clues struct {
	Getenv     func(string) string
	Model      string             // as the harness reports it, if it does
	Configured string             // the profile that the config names
	Defined    map[string]Profile // the config's own, which may replace built-in ones
}

// ChooseProfile takes MEMO_PROFILE, else the config's choice, else detects one.
func ChooseProfile(c Clues) (Profile, error) {
	name, reason := detect(c)
	if chosen := strings.TrimSpace(c.Getenv("MEMO_PROFILE")); chosen != "" {
		name, reason = chosen, "set by MEMO_PROFILE"
	} else if c.Configured != "" {
		name, reason = c.Configured, "set in config.json"
	}
	profiles := builtInProfiles()
	maps.Copy(profiles, c.Defined)
	p, ok := profiles[name]
	if !ok {
		return Profile{}, problem.Wrap(fmt.Errorf("there is no profile %q (%s)", name, reason), "choose one of %s", strings.Join(slices.Sorted(maps.Keys(profiles)), ", "))
	}
	if p.Total <= 0 || p.Own < 0 || p.Others < 0 || p.Own+p.Others > p.Total {
		return Profile{}, fmt.Errorf(`profile %q in config.json needs a "total" above 0, and no less than "own" and "others" together`, name)
	}
	p.Name, p.Reason = name, reason
	return p, nil
}

func detect(c Clues) (name, reason string) {
	for _, variable := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"} {
		// A URL for OpenAI's protocol says nothing of a Claude session.
		applies := variable == "ANTHROPIC_BASE_URL" || !strings.Contains(c.Model, "claude")
		if applies && isLocal(c.Getenv(variable)) {
			return "local", variable + " is a local address"
		}
	}
	var reasons []string
	family, plan := "sonnet", "pro"
	if model := cmp.Or(c.Model, c.Getenv("CLAUDE_MODEL"), c.Getenv("ANTHROPIC_MODEL")); model != "" {
		reasons = append(reasons, "the model is "+word(model))
		if strings.Contains(strings.ToLower(model), "opus") {
			family = "opus"
		}
	}
	switch {
	case !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(strings.TrimSpace(c.Getenv("CLAUDE_CODE_MAX_PLAN")))):
		plan, reasons = "max", append(reasons, "CLAUDE_CODE_MAX_PLAN is set")
	case family == "sonnet" && c.Getenv("ANTHROPIC_API_KEY") != "":
		plan, reasons = "api", append(reasons, "ANTHROPIC_API_KEY is set")
	}
	return family + "-" + plan, cmp.Or(strings.Join(reasons, " and "), "the default")
}

func isLocal(baseURL string) bool {
	if !strings.Contains(baseURL, "://") {
		baseURL = "http://" + baseURL
	}
	u, err := url.Parse(baseURL)
	if err != nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsUnspecified() || addr.IsPrivate()
	}
	return host == "localhost" || host == "host.docker.internal" || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
}
