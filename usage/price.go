package usage

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// A Price is in dollars per million tokens. A cache rate that is zero follows from
// Input: a tenth for a read, 1.25 times for a five-minute write, twice for an hour's.
type Price struct {
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	CacheRead    float64 `json:"cacheRead"`
	CacheWrite   float64 `json:"cacheWrite"`
	CacheWrite1h float64 `json:"cacheWrite1h"`
	// Fast is how many times as much fast mode costs, or zero if that is not known.
	Fast float64 `json:"fast"`
	// Long is how many times as much a call costs if its prompt is over LongPrompt
	// tokens, or zero if no more.
	Long float64 `json:"-"`
	// Own marks the user's price, which holds even where a harness recorded a cost.
	Own bool `json:"-"`
}

// LongPrompt is the most tokens that a prompt can have at the usual rates.
const LongPrompt = 100_000

// Prices are by model.
type Prices map[string]Price

// ListPrices returns the rates that Claude Code 2.1.358 bills by.
func ListPrices() Prices {
	prices := Prices{}
	for names, price := range map[string]Price{
		"3-5-haiku": {Input: 0.8, Output: 4},
		"haiku-4-5": {Input: 1, Output: 5},
		"haiku-5-5": {Input: 0.1, Output: 0.5, Long: 5},
		"3-5-sonnet 3-7-sonnet sonnet-4 sonnet-4-0 sonnet-4-5 sonnet-4-6": {Input: 3, Output: 15},
		"sonnet-5":                 {Input: 2, Output: 10},
		"sonnet-5-5 sonnet-5-6":    {Input: 2, Output: 10, CacheRead: 0.1},
		"opus-4 opus-4-0 opus-4-1": {Input: 15, Output: 75},
		"opus-4-5 opus-4-7":        {Input: 5, Output: 25},
		"opus-4-6":                 {Input: 5, Output: 25, Fast: 6},
		"opus-4-8 opus-5":          {Input: 5, Output: 25, Fast: 2},
		"opus-5-5 opus-5-6":        {Input: 4, Output: 20, CacheRead: 0.2},
		"fable-5 mythos-5":         {Input: 10, Output: 50},
		"fable-5-1 mythos-5-1":     {Input: 10, Output: 50, CacheRead: 0.25},
		"fable-5-2":                {Input: 8, Output: 40, CacheRead: 0.2},
	} {
		for name := range strings.FieldsSeq(names) {
			prices["claude-"+name] = price
		}
	}
	return prices
}

// Of finds a model by its name, with or without a date, as Anthropic, Bedrock or
// Vertex spells it. It never guesses from a similar one.
func (p Prices) Of(model string) (Price, bool) {
	name := ModelName(model)
	for _, spelling := range []string{model, name, undated(name), BaseModel(name)} {
		if price, ok := p[spelling]; ok {
			return price, true
		}
	}
	return Price{}, false
}

func undated(model string) string {
	cut := strings.LastIndexAny(model, "-@")
	if _, err := time.Parse("20060102", model[cut+1:]); err != nil || cut < 0 {
		return model
	}
	return model[:cut]
}

// At returns the price at a response's speed, if it is known.
func (p Price) At(speed string) (Price, bool) {
	if speed == "" || speed == "standard" {
		return p, true
	}
	p.Input, p.Output, p.CacheRead = p.Fast*p.Input, p.Fast*p.Output, p.Fast*p.CacheRead
	p.CacheWrite, p.CacheWrite1h = p.Fast*p.CacheWrite, p.Fast*p.CacheWrite1h
	return p, speed == "fast" && p.Fast > 0
}

// Cost returns what the tokens cost, in dollars.
func (p Price) Cost(t Tokens) float64 {
	return (float64(t.Input)*p.Input + float64(t.Output)*p.Output +
		float64(t.CacheRead)*cmp.Or(p.CacheRead, p.Input/10) +
		float64(t.CacheWrite-t.CacheWrite1h)*cmp.Or(p.CacheWrite, 1.25*p.Input) +
		float64(t.CacheWrite1h)*cmp.Or(p.CacheWrite1h, 2*p.Input)) / 1e6
}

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
