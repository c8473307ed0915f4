package dialect_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/memo/memo/usage"
)

const unpriced = -1

func (m machine) wantCost(prices usage.Prices, model string, want float64) {
	m.Helper()
	got, known := m.report().Spending[model].Cost(prices, model)
	if !known {
		got = unpriced
	}
	if math.Abs(got-want) > 1e-9 {
		m.Errorf("%s costs %v, want %v", model, got, want)
	}
}

func millionOut(id, model, speed string) string {
	return withUsage(id, model, fmt.Sprintf(`{"output_tokens":1000000,"speed":%q}`, speed))
}

func billed(model string, elapsed, millions int, usd float64, guessed bool) string {
	return fmt.Sprintf(`{"type":"cost-state","totalDuration":%d,"startTime":1,"modelUsage":{%q:{"outputTokens":%d000000,"costUSD":%g}},"hasUnknownModelCost":%t}`+"\n",
		elapsed, model, millions, usd, guessed)
}

func TestFastModeIsPricedAsSuchOrNotAtAll(t *testing.T) {
	m := newMachine(t)
	for model, want := range map[string]float64{"claude-opus-5": 25 + 50, "claude-opus-4-8": 25 + 50, "claude-opus-4-6": 25 + 150, "claude-sonnet-5-6": unpriced} {
		m.render(model, millionOut(model+"1", model, "standard"), millionOut(model+"2", model, "fast"))
		m.wantCost(usage.ListPrices(), model, want)
	}
	m.render("s", withUsage("m", "claude-opus-5", `{"input_tokens":10,"speed":"fast"}`))
	if usd, _ := m.report().Spending["claude-opus-5"].PerNewToken(usage.ListPrices(), "claude-opus-5"); math.Abs(usd*1e6-10) > 1e-9 {
		t.Errorf("a token of input costs %v", usd)
	}
	m.render("s", millionOut("n", "claude-opus-5", "ludicrous"))
	m.wantCost(usage.ListPrices(), "claude-opus-5", unpriced)
}

func TestWhatClaudeCodeBilledComesBeforeTheList(t *testing.T) {
	const opus, novel = "claude-opus-5", "claude-opus-9"
	one, two := millionOut("1", opus, ""), millionOut("2", opus, "")
	exit := billed(opus, 10, 1, 30, false)
	for name, c := range map[string]struct {
		model      string
		rows, fork []string
		want       float64
	}{
		"with a compaction":      {opus, []string{one, billed(opus, 10, 2, 60, false)}, nil, 60},
		"on its own row":         {opus, []string{strings.Replace(one, "{", `{"costUSD":7,`, 1), two}, nil, 7 + 25},
		"resumed and running":    {opus, []string{one, exit, two}, nil, 30 + 25},
		"resumed and ended":      {opus, []string{one, exit, two, billed(opus, 20, 2, 70, false)}, nil, 70},
		"forked":                 {opus, []string{one, exit}, []string{one, two, billed(opus, 20, 2, 70, false)}, 70},
		"not for every response": {opus, []string{one, two, exit}, nil, 50},
		"after one with no bill": {opus, []string{one, billed(opus, 10, 1, 0, false), two, billed(opus, 20, 2, 70, false)}, nil, 50},
		"by its Bedrock name":    {opus, []string{one, billed("us.anthropic."+opus+"-v1:0", 10, 2, 60, false)}, nil, 60},
		"not on the list":        {novel, []string{millionOut("1", novel, "fast"), billed(novel, 10, 1, 99, false)}, nil, 99},
		"at a guess":             {novel, []string{millionOut("1", novel, ""), billed(novel, 10, 1, 20, true)}, nil, unpriced},
		"for another model":      {"kimi", []string{strings.Replace(millionOut("1", "kimi", ""), "{", `{"requestedModel":"`+opus+`",`, 1), exit}, nil, unpriced},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.render("a", c.rows...)
			m.render("b", c.fork...)
			m.wantCost(usage.ListPrices(), c.model, c.want)
			m.equal(1, len(m.report().Models))
		})
	}
}

func TestTheCapturedSessionCostsWhatClaudeCodeSaysUnlessTheUserHasAPrice(t *testing.T) {
	m := newMachine(t)
	m.must(os.CopyFS(m.home, os.DirFS("testdata/claude")))
	m.must(m.Update(m.session("00000000-0000-4000-8000-000000000001")))
	for model, usd := range map[string]float64{"claude-opus-5-5": 0.063588, "claude-haiku-5-5": 0.0004469, "claude-sonnet-5-5": 0.017508} {
		m.wantCost(usage.Prices{}, model, usd)
		listed, _ := usage.ListPrices().Of(model)
		listed.Own = true
		m.wantCost(usage.Prices{model: listed}, model, usd)
	}
	m.wantCost(usage.Prices{"claude-opus-5-5": {Output: 1e6, Own: true}}, "claude-opus-5-5", 470)
}
