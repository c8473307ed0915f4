package dialect

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/usage"
)

func claudeMainTurns(row object) []Turn {
	if row.get("isSidechain").Bool() {
		return nil
	}
	return claudeTurns(row)
}

func claudeTurns(row object) (turns []Turn) {
	role, origin := row.get("type").Str, row.get("origin").Get("kind").Str
	if role != "user" && role != "assistant" || row.get("isMeta").Bool() || row.get("isCompactSummary").Bool() {
		return nil
	}
	if role == "user" && origin != "" && origin != "human" {
		role = "harness"
	}
	content := row.get("message").Get("content")
	if content.Type == gjson.String {
		turns = speech(role, content.Str)
	}
	for block := range content.Values() {
		switch block.Get("type").Str {
		case "text":
			turns = append(turns, speech(role, block.Get("text").Str)...)
		case "tool_use":
			turns = append(turns, Turn{Role: Call, Call: claudeCall(block.Get("id").Str, block.Get("name").Str, block.Get("input"))})
		case "tool_result":
			result := ToolResult{Output: joinText(block.Get("content"))}
			if block.Get("is_error").Bool() {
				result = claudeFailure(result.Output)
			} else if !claudeHidesExitCode(parseObject(row.get("toolUseResult").Raw)) {
				result.ExitCode = new(0)
			}
			turns = append(turns, Turn{Role: Result, Call: ToolCall{ID: block.Get("tool_use_id").Str}, Result: result})
		}
	}
	for i := range turns {
		turns[i].Time, turns[i].Cwd = row.get("timestamp").Time(), row.get("cwd").Str
	}
	return turns
}

// claudeCounter remembers the latest row of the latest response. Each block of a
// response has a row of its own, which repeats the counts. Its strings are hashes.
type claudeCounter struct {
	ID       string       `json:"id"`
	Mark     string       `json:"mark"`
	Reused   bool         `json:"reused,omitempty"`
	Request  string       `json:"request,omitempty"`
	Row      string       `json:"row"`
	Block    string       `json:"block"` // its type
	At       int64        `json:"at"`
	Used     usage.Tokens `json:"used"`
	Partial  bool         `json:"partial,omitempty"`  // its counts were not final
	Answered bool         `json:"answered,omitempty"` // by the user or a tool, since
}

func (last *claudeCounter) count(line []byte, c *usage.Cursor, emit func(usage.Entry)) {
	// A headless run names its model only here, before the first response.
	if bytes.Contains(line[:min(len(line), 300)], []byte(`"attachment":{"type":"model"`)) {
		c.Model = usage.ModelName(gjson.GetBytes(line, "attachment.identity.modelId").Str)
	}
	// Responses and totals both count "…_tokens" or "…Tokens". The user's rows matter
	// only where no request id shows the end of a response.
	awaitsUser := last.ID != "" && last.Request == "" && !last.Answered
	if !awaitsUser && !bytes.Contains(line, []byte(`kens"`)) {
		return
	}
	switch row := parseObject(borrow(line)); row.get("type").Str {
	case "user":
		last.Answered = true
	case "cost-state":
		emit(claudeCheckpoint(row))
	case "assistant":
		last.countResponse(line, row, emit)
	}
}

func (last *claudeCounter) countResponse(line []byte, row object, emit func(usage.Entry)) {
	message := parseObject(row.get("message").Raw)
	entry, asides := claudeUsage(parseObject(message.get("usage").Raw), usage.Entry{
		Model:    usage.ModelName(text(message.get("model"))),
		At:       millis(row.get("timestamp")),
		Subagent: row.get("isSidechain").Bool(),
		USD:      number(row.get("costUSD")),
	})
	if entry.Sum() == 0 && asides == nil {
		return // an error is a row of a "<synthetic>" model that used nothing
	}
	if requested := usage.ModelName(text(row.get("requestedModel"))); requested != entry.Model {
		entry.Requested = requested
	}
	id := message.get("id")
	if id.Str == "" { // some relays give none
		id = row.get("uuid")
	}
	if id.Str == "" {
		id.Raw = string(bytes.TrimSuffix(line, []byte("\n")))
	}
	last.advance(id.Raw, entry, row, message)
	entry.ID, entry.Mark, entry.Reused = last.ID, last.Mark, last.Reused
	emit(entry)
	for i, aside := range asides {
		aside.ID, aside.Mark, aside.Reused = hash(entry.ID, strconv.Itoa(i)), entry.Mark, entry.Reused
		emit(aside)
	}
}

// advance takes in a row. The ID and Mark stay if the row continues the latest
// response. The message's id cannot decide that, because a relay may give every
// response the same one, or none.
func (last *claudeCounter) advance(id string, entry usage.Entry, row, message object) {
	// A shorter id, with its quotes, is a relay's constant or counter.
	const shortestUniqueID = 20
	next := claudeCounter{
		ID: hash(id), Row: hash(row.get("uuid").Raw), At: entry.At, Used: entry.Tokens,
		Partial: message.get("stop_reason").Raw == "null",
	}
	serverID, ownID := row.get("requestId"), row.get("requestRef")
	if serverID.Str != "" || ownID.Str != "" {
		next.Request = hash(serverID.Raw, ownID.Raw)
	}
	if block := message.get("content").Get("0.type"); block.Exists() {
		next.Block = hash(block.Raw)
	}
	sameID, sameRequest := next.ID == last.ID, next.Request != "" && next.Request == last.Request
	next.Reused = sameID || len(id) < shortestUniqueID
	switch {
	case sameRequest && ownID.Exists(), sameID && last.continuesIn(next, id, row.get("parentUuid")):
		next.ID, next.Mark, next.Reused = last.ID, last.Mark, last.Reused
	case next.Request != "" && !sameRequest:
		next.Mark = hash(next.Request + strconv.FormatInt(next.Used.Prompt(), 10))
	case sameID && next.At == last.At && next.Row != last.Row:
		next.Mark = hash(last.Mark)
	default:
		next.Mark = hash(fmt.Sprint(next.At, next.Used.Prompt()))
	}
	*last = next
}

// continuesIn reports whether a row with the same message id is of the same response.
func (last *claudeCounter) continuesIn(next claudeCounter, id string, parent gjson.Result) bool {
	const sameMoment = 1000 // milliseconds
	switch {
	case next.Request != last.Request:
		return false
	case !last.Partial && last.Used.Prompt() > 0 && next.Used.Prompt() != last.Used.Prompt():
		return false
	case next.Request != "":
		return true
	case last.Answered: // a tool may finish while the next call is still arriving
		toolUse := hash(`"tool_use"`)
		return last.Block == toolUse && next.Block == toolUse
	}
	// Nothing came in between. It is a new response only if it is a relay's row that
	// comes later and adds nothing.
	adds := next.Block != last.Block || next.Used.Output > last.Used.Output || parent.Exists() && hash(parent.Raw) == last.Row
	return adds || next.At-last.At < sameMoment || strings.HasPrefix(id, `"msg_`)
}

// claudeUsage fills in what a response's own model used, and returns the shares of
// other models. The top level of the counts adds up only the iterations that wrote
// the answer, and some relays leave it at zero.
func claudeUsage(counts object, entry usage.Entry) (_ usage.Entry, asides []usage.Entry) {
	if speed := counts.get("speed"); speed.Str != "standard" {
		entry.Speed = text(speed)
	}
	top := claudeTokens(counts)
	var answer, compaction usage.Tokens
	for value := range counts.get("iterations").Values() {
		iteration := parseObject(value.Raw)
		kind, model, used := iteration.get("type").Str, usage.ModelName(text(iteration.get("model"))), claudeTokens(iteration)
		// A relay may rename the model at the top level alone.
		own := model == "" || model == entry.Model || used == top || usage.BaseModel(model) == usage.BaseModel(entry.Model)
		switch {
		case kind == "advisor_message", !own && used.Output > 0:
			asides = append(asides, usage.Entry{Model: model, At: entry.At, Subagent: entry.Subagent, Aside: true, Tokens: used})
		case !own: // a model that declined before it wrote anything, and handed over
		case kind == "compaction":
			compaction = compaction.Plus(used)
		default:
			answer = answer.Plus(used)
		}
	}
	entry.Tokens = top.Max(answer).Plus(compaction)
	return entry, asides
}

func claudeTokens(counts object) usage.Tokens {
	used := tokens(counts, "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
	used.CacheWrite1h = min(count(counts.get("cache_creation").Get("ephemeral_1h_input_tokens")), used.CacheWrite)
	return used
}

func claudeCheckpoint(row object) usage.Entry {
	start, elapsed, models := row.get("startTime"), row.get("totalDuration"), row.get("modelUsage")
	totals := &usage.Totals{Start: count(start), Elapsed: count(elapsed), Models: map[string]usage.Tokens{}, USD: map[string]float64{}}
	for _, m := range parseObject(models.Raw) {
		model, counts := usage.ModelName(strings.Clone(m.key)), parseObject(m.value.Raw)
		totals.Models[model] = totals.Models[model].Plus(tokens(counts, "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"))
		// It bills an unknown model as a known one, and does not say which.
		if !row.get("hasUnknownModelCost").Bool() {
			totals.USD[model] += number(counts.get("costUSD"))
		}
	}
	return usage.Entry{ID: hash(start.Raw, elapsed.Raw, models.Raw), Mark: "totals", Totals: totals}
}
