// Package meter joins this machine's token ledgers to the gateway's estimate of
// what reuse saved, for the status line and for `memo usage`. The join happens
// here: nothing from a ledger is sent.
package meter

import (
	"cmp"
	"fmt"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/usage"
)

// Ledgers returns the ledgers in memo's folder.
func Ledgers(dir string) usage.Ledgers {
	return usage.In(home.Folder(dir).Ledgers(), dialect.Sources())
}

// PruneIfDue applies the setting usage.retainDays, about once a day.
func PruneIfDue(dir string) error {
	idle, err := Retention(dir)
	if err != nil {
		return err
	}
	_, err = Ledgers(dir).PruneDaily(time.Now(), idle)
	return err
}

// Retention returns how long an idle ledger is kept. Zero is forever.
func Retention(dir string) (time.Duration, error) {
	config, err := home.Load(dir)
	if err != nil {
		return 0, err
	}
	var settings struct {
		RetainDays float64 `json:"retainDays"`
	}
	err = config.Setting("usage", &settings)
	const maxDays = 36500 // more would overflow a Duration
	return time.Duration(min(settings.RetainDays, maxDays) * float64(24*time.Hour)), err
}

// Agent returns who a harness's session writes and reads as.
func Agent(dir, name, session string) client.Agent {
	return client.Agent{Name: name, Model: Ledgers(dir).Model(session), Session: session, Unattended: true}
}

// Prices returns the list prices, with the setting "prices" laid over them.
func Prices(dir string) (usage.Prices, error) {
	config, err := home.Load(dir)
	if err != nil {
		return nil, err
	}
	var own usage.Prices
	if err := config.Setting("prices", &own); err != nil {
		return nil, problem.Wrap(err, `write it as {"MODEL": {"input": 3, "output": 15}}`)
	}
	list, prices := usage.ListPrices(), usage.ListPrices()
	for model, p := range own {
		if min(p.Input, p.Output, p.CacheRead, p.CacheWrite, p.CacheWrite1h, p.Fast) < 0 || p.Input == 0 && p.Output == 0 {
			return nil, problem.Wrap(fmt.Errorf(`%s: the price of %q is wrong`, config.Path(), model), `give it an "input" and an "output" in dollars per million tokens`)
		}
		listed, _ := list.Of(model)
		p.Fast, p.Long, p.Own = cmp.Or(p.Fast, listed.Fast), listed.Long, true
		prices[model] = p
	}
	return prices, nil
}
