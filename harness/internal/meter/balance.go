package meter

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/internal/tokens"
)

const balanceVersion = 1

// Tally counts input tokens that memo kept from a model, and those that it added.
type Tally struct {
	Outputs  int64 `json:"outputs"`  // that were shortened
	Before   int64 `json:"before"`   // what the model would have been shown of them
	After    int64 `json:"after"`    // and what it was shown instead
	Recalled int64 `json:"recalled"` // originals that it then asked for
	Injected int64 `json:"injected"` // by hooks and MCP tools
}

// Net is the tokens saved. It may be negative.
func (t Tally) Net() int64 { return t.Before - t.After - t.Recalled - t.Injected }

func (t Tally) plus(u Tally) Tally {
	return Tally{t.Outputs + u.Outputs, t.Before + u.Before, t.After + u.After, t.Recalled + u.Recalled, t.Injected + u.Injected}
}

// TokensIn estimates the tokens in the first limit characters of a text.
func TokensIn(text string, limit int) int64 { return int64(tokens.Estimate(textfmt.Head(text, limit))) }

// Shortened is the tally of one output. Shown is how many characters of it the model
// would have got without memo.
func Shortened(output string, shown int, short string) Tally {
	return Tally{Outputs: 1, Before: TokensIn(output, shown), After: TokensIn(short, dialect.ClaudeOutputLimit)}
}

// A Balance is the file of one clone's tallies, by model.
type Balance string

type balanceFile struct {
	Version int              `json:"version"`
	Models  map[string]Tally `json:"models"`
}

// BalanceOf returns the one that a clone's work trees share.
func BalanceOf(clone *client.Clone) Balance {
	return Balance(home.Folder(clone.Home()).Balance(clone.CommonDir))
}

// load starts again from a file that is damaged.
func (b Balance) load() (map[string]Tally, error) {
	var file balanceFile
	data, _ := os.ReadFile(string(b))
	switch err := json.Unmarshal(data, &file); {
	case file.Version > balanceVersion:
		return nil, fmt.Errorf("%s was written by a newer memo; upgrade memo", b)
	case err != nil || file.Version != balanceVersion || file.Models == nil:
		return map[string]Tally{}, nil
	}
	return file.Models, nil
}

// Add counts tokens for a model, which is "" if unknown.
func (b Balance) Add(ctx context.Context, model string, t Tally) error {
	if t == (Tally{}) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	unlock, err := home.Lock(ctx, string(b)+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	models, err := b.load()
	if err != nil {
		return err
	}
	models[model] = models[model].plus(t)
	return home.CacheJSON(string(b), balanceFile{balanceVersion, models})
}
