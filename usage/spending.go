package usage

import (
	"math"
	"slices"
)

// Spending is one model's tokens, split by what decides their price.
type Spending []charge

func (s Spending) plus(u charge) Spending {
	i := slices.IndexFunc(s, func(v charge) bool { return v.speed == u.speed && (v.usd > 0) == (u.usd > 0) })
	if i < 0 {
		return append(s, u)
	}
	s[i].Tokens, s[i].usd = s[i].Plus(u.Tokens), s[i].usd+u.usd
	return s
}

// Cost returns what the tokens cost, in dollars, unless any of them has no price.
// The user's own price comes first, then what the harness billed, then the list.
func (s Spending) Cost(prices Prices, model string) (usd float64, known bool) {
	standard, listed := prices.Of(model)
	for _, u := range s {
		price, known := standard.At(u.speed)
		switch {
		case u.usd > 0 && (!price.Own || !known):
			usd += u.usd
		case listed && known:
			usd += price.Cost(u.Tokens)
		default:
			return 0, false
		}
	}
	return math.Round(usd*1e9) / 1e9, listed || len(s) > 0
}

// PerNewToken returns what the model's sessions have paid, on average, for a token
// that was not yet in the cache, unless any of them has no price.
func (s Spending) PerNewToken(prices Prices, model string) (usd float64, known bool) {
	standard, listed := prices.Of(model)
	var tokens float64
	for _, u := range s {
		price, known := standard.At(u.speed)
		if !known {
			return 0, false
		}
		usd += price.Cost(Tokens{Input: u.Input, CacheWrite: u.CacheWrite, CacheWrite1h: u.CacheWrite1h})
		tokens += float64(u.Input + u.CacheWrite)
	}
	if tokens == 0 {
		return standard.Input / 1e6, listed
	}
	return usd / tokens, listed
}
