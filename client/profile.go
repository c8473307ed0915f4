package client

import (
	"github.com/memo/memo/workspace/lens"
)

// Profile returns the token budget in force for the agent, and why.
func (c *Client) Profile() (lens.Profile, error) {
	profile, _, err := c.lensSettings(c.served().Open(c.agent.Session, c.agent.Model).Model)
	return profile, err
}

// lensSettings reads the config's "profile", "profiles" and "lens".
func (s *session) lensSettings(model string) (profile lens.Profile, settings lens.Settings, err error) {
	clues := lens.Clues{Getenv: s.opts.Getenv, Model: model}
	if err := s.config.Setting("profile", &clues.Configured); err != nil {
		return profile, settings, err
	}
	if err := s.config.Setting("profiles", &clues.Defined); err != nil {
		return profile, settings, err
	}
	if profile, err = lens.ChooseProfile(clues); err != nil {
		return profile, settings, err
	}
	settings = profile.Settings()
	err = s.config.Setting("lens", &settings)
	return profile, settings, err
}
