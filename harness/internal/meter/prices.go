package meter

import (
	"cmp"
	"fmt"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/usage"
)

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
