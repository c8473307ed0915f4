package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace/lens"
)

func profileTool() Tool {
	return New("memo_profile", "Show your user's preferences and where each came from.", Reads, "", nil,
		func(ctx context.Context, memo *client.Client, _ struct{}) (string, error) {
			profile, err := memo.Profile()
			if err != nil {
				return "", err
			}
			preferences, err := memo.Preferences(ctx)
			if err != nil {
				return "", err
			}
			lines := []string{fmt.Sprint("Budget profile: ", profile)}
			for i := range preferences {
				lines = append(lines, lens.Entry(&preferences[i], time.Now())+" "+lens.Origin(&preferences[i]))
			}
			if len(preferences) == 0 {
				lines = append(lines, `No preferences yet. Save one with memo_note: type preference, evidence said:"the user's words".`)
			}
			return strings.Join(lines, "\n"), nil
		})
}
