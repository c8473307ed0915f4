package transcript

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Claude is the Format of Claude Code's transcripts.
func Claude(line []byte, c *Cursor, emit func(Entry)) {
	// A headless run names its model only here, before the first response.
	if bytes.Contains(line[:min(len(line), 300)], []byte(`"attachment":{"type":"model"`)) {
		identity := pick(pick(line, "attachment")[0], "identity")[0]
		c.Model = ModelName(text(pick(identity, "modelId")[0]))
	}
	// Responses and totals both count "…_tokens" or "…Tokens".
	if !bytes.Contains(line, []byte(`kens"`)) && !c.Last.awaitsUser() {
		return
	}
	row := pick(line, "type", "message", "timestamp", "isSidechain", "uuid", "parentUuid", "requestId", "requestRef", "requestedModel", "costUSD")
	switch string(row[0]) {
	case `"user"`:
		c.Last.Answered = true
	case `"cost-state"`:
		emit(claudeCheckpoint(line))
	case `"assistant"`:
		message := pick(row[1], "id", "model", "usage", "content", "stop_reason")
		entry := Entry{Model: ModelName(text(message[1])), At: millis(row[2]), Subagent: string(row[3]) == "true", USD: number(row[9])}
		entry, asides := claudeUsage(entry, message[2])
		if entry.Sum() == 0 && asides == nil {
			return // errors are rows of a "<synthetic>" model that used nothing
		}
		if requested := ModelName(text(row[8])); requested != entry.Model {
			entry.Requested = requested
		}
		id := message[0]
		if text(id) == "" { // some relays give none
			id = row[4]
		}
		if text(id) == "" {
			id = line
		}
		c.Last.identify(&entry, responseRow{
			id: id, uuid: row[4], parent: row[5], requestID: row[6], requestRef: row[7], content: message[3], stop: message[4],
		})
		emit(entry)
		for i, aside := range asides {
			aside.ID, aside.Mark, aside.Reused = hash([]byte(entry.ID), []byte(strconv.Itoa(i))), entry.Mark, entry.Reused
			emit(aside)
		}
	}
}

func apiTokens(usage []byte) Tokens {
	return tokens(usage, "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
}

// claudeUsage fills in what a response's own model used, and returns the shares of
// other models. The top level of usage adds up only the iterations that wrote the
// answer, and some relays leave it at zero.
func claudeUsage(entry Entry, usage []byte) (_ Entry, asides []Entry) {
	fields := pick(usage, "speed", "iterations")
	if speed := text(fields[0]); speed != "standard" {
		entry.Speed = speed
	}
	top := apiTokens(usage)
	var answer, compaction Tokens
	for _, iteration := range elements(fields[1]) {
		about, used := pick(iteration, "type", "model"), apiTokens(iteration)
		kind, model := text(about[0]), ModelName(text(about[1]))
		// A relay may rename the model at the top level alone.
		own := model == "" || model == entry.Model || used == top || BaseModel(model) == BaseModel(entry.Model)
		switch {
		case kind == "advisor_message", !own && used.Output > 0:
			asides = append(asides, Entry{Model: model, At: entry.At, Subagent: entry.Subagent, Aside: true, Tokens: used})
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

func claudeCheckpoint(line []byte) Entry {
	row := pick(line, "startTime", "totalDuration", "modelUsage", "hasUnknownModelCost")
	totals := &Totals{Start: count(row[0]), Elapsed: count(row[1]), Models: map[string]Tokens{}, USD: map[string]float64{}}
	members(row[2], func(id, usage []byte) {
		model := ModelName(string(id))
		used := tokens(usage, "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
		totals.Models[model] = totals.Models[model].Plus(used)
		if string(row[3]) != "true" { // it bills an unknown model as a known one, and does not say which
			totals.USD[model] += number(pick(usage, "costUSD")[0])
		}
	})
	return Entry{ID: hash(row[:3]...), Mark: "totals", Totals: totals}
}

func tokens(usage []byte, input, output, cacheRead, cacheWrite string) Tokens {
	v := pick(usage, input, output, cacheRead, cacheWrite, "cache_creation")
	return Tokens{count(v[0]), count(v[1]), count(v[2]), count(v[3]), min(count(pick(v[4], "ephemeral_1h_input_tokens")[0]), count(v[3]))}
}

// Subagents lists the transcripts of a Claude Code session's subagents.
func Subagents(transcript string) []string {
	return find(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents"), "agent-")
}

// find lists the JSON-lines files under dir whose names start with prefix. One that
// is packed is listed by the name that it had.
func find(dir, prefix string) (paths []string) {
	// The trailing separator makes the walk follow dir if it is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, file fs.DirEntry, err error) error {
		if path = strings.TrimSuffix(path, packedSuffix); err == nil && strings.HasPrefix(file.Name(), prefix) && strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return nil // a folder that is absent or unreadable holds nothing to count
	})
	return slices.Compact(paths)
}
