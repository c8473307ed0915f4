package meter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/usage"
)

// Calls is the file of the calls that a clone's runs have made to models.
type Calls string

// Call is a line of that file. No token is in two of its fields.
type Call struct {
	Time         time.Time `json:"time"`
	Agent        string    `json:"agent"`
	Model        string    `json:"model"`
	Input        int       `json:"input"`
	CacheRead    int       `json:"cache_read"`
	CacheWrite5m int       `json:"cache_write_5m"`
	CacheWrite1h int       `json:"cache_write_1h"`
	Output       int       `json:"output"`
	Seconds      float64   `json:"seconds"`
	Speed        string    `json:"speed,omitempty"` // as the server reported it
}

// Cost returns what the call cost, in dollars, unless its speed has no price.
func (c Call) Cost(price usage.Price) (usd float64, known bool) {
	if price, known = price.At(c.Speed); !known {
		return 0, false
	}
	usd = price.Cost(usage.Tokens{
		Input: int64(c.Input), Output: int64(c.Output), CacheRead: int64(c.CacheRead),
		CacheWrite: int64(c.CacheWrite5m + c.CacheWrite1h), CacheWrite1h: int64(c.CacheWrite1h),
	})
	if c.prompt() > usage.LongPrompt {
		usd *= max(price.Long, 1)
	}
	return usd, true
}

func (c Call) prompt() int { return c.Input + c.CacheRead + c.CacheWrite5m + c.CacheWrite1h }

// CallsOf returns the clone's file. All runs outside a clone share one.
func CallsOf(memo *client.Client) Calls {
	var place string
	if clone := memo.Clone(); clone != nil {
		place = clone.CommonDir
	}
	return Calls(home.Folder(memo.Home()).RunCalls(place))
}

// Add appends a call.
func (c Calls) Add(call Call) error {
	call.Time = time.Now().UTC().Truncate(time.Second)
	return home.AppendJSON(string(c), call)
}

// Runs are the totals of all runs, and of each agent in them.
type Runs struct {
	RunTotals
	Agents []RunTotals `json:"agents"`
}

// RunTotals add up calls.
type RunTotals struct {
	Agent        string  `json:"agent,omitempty"`
	Calls        int     `json:"calls"`
	InputTokens  int     `json:"input_tokens"` // cached or not
	CachedTokens int     `json:"cached_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CacheHitRate float64 `json:"cache_hit_rate"` // the share of the input that was cached
	// USD and UncachedUSD leave out the calls that Unpriced counts.
	USD         float64 `json:"usd"`
	UncachedUSD float64 `json:"uncached_usd"`
	Unpriced    int     `json:"unpriced_calls"`
	MeanSeconds float64 `json:"mean_latency_seconds"`
}

func (t *RunTotals) add(c Call, prices usage.Prices) {
	t.Calls++
	t.InputTokens += c.prompt()
	t.CachedTokens += c.CacheRead
	t.OutputTokens += c.Output
	t.CacheHitRate = float64(t.CachedTokens) / float64(max(t.InputTokens, 1))
	t.MeanSeconds += (c.Seconds - t.MeanSeconds) / float64(t.Calls)
	price, listed := prices.Of(c.Model)
	if usd, known := c.Cost(price); listed && known {
		uncached, _ := Call{Input: c.prompt(), Output: c.Output, Speed: c.Speed}.Cost(price)
		t.USD, t.UncachedUSD = t.USD+usd, t.UncachedUSD+uncached
	} else {
		t.Unpriced++
	}
}

// Totals prices the calls as the table stands now.
func (c Calls) Totals(prices usage.Prices) (Runs, error) {
	runs, agents := Runs{Agents: []RunTotals{}}, map[string]*RunTotals{}
	data, err := os.ReadFile(string(c))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return runs, err
	}
	for line := range strings.Lines(string(data)) {
		var call Call
		if json.Unmarshal([]byte(line), &call) != nil {
			continue
		}
		if agents[call.Agent] == nil {
			agents[call.Agent] = &RunTotals{Agent: call.Agent}
		}
		agents[call.Agent].add(call, prices)
		runs.add(call, prices)
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		runs.Agents = append(runs.Agents, *agents[name])
	}
	return runs, nil
}

// table is empty before the first call.
func (r Runs) table() string {
	if r.Calls == 0 {
		return ""
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "memo run\tcalls\tinput\tcached\thit rate\toutput\tcost\tuncached\tlatency")
	r.Agent = "total"
	for _, t := range append(slices.Clone(r.Agents), r.RunTotals) {
		fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%.0f%%\t%d\t%s\t%s\t%.1fs\n", t.Agent, t.Calls, t.InputTokens, t.CachedTokens,
			100*t.CacheHitRate, t.OutputTokens, textfmt.Cost(t.USD, t.Unpriced, t.Calls), textfmt.Cost(t.UncachedUSD, t.Unpriced, t.Calls), t.MeanSeconds)
	}
	_ = columns.Flush() // a Builder never fails
	return "\n\n" + strings.TrimSuffix(text.String(), "\n")
}
