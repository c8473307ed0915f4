package transcript

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
)

// Claude is the Format of Claude Code's transcripts.
func Claude(line []byte, c *Cursor) (Entry, bool) {
	// A headless run names its model only here, before the first response.
	if bytes.Contains(line[:min(len(line), 300)], []byte(`"attachment":{"type":"model"`)) {
		identity := pick(pick(line, "attachment")[0], "identity")[0]
		c.Model = ModelName(text(pick(identity, "modelId")[0]))
	}
	// Both kinds of row count "…_tokens" or "…Tokens".
	if !bytes.Contains(line, []byte(`kens"`)) {
		return Entry{}, false
	}
	row := pick(line, "type", "message", "timestamp", "isSidechain", "uuid")
	switch string(row[0]) {
	case `"assistant"`:
		entry := claudeResponse(row[1], row[4], line)
		entry.At, entry.Subagent = millis(row[2]), string(row[3]) == "true"
		return entry, entry.Sum() > 0 // errors are rows of a "<synthetic>" model that used nothing
	case `"cost-state"`:
		return claudeCheckpoint(line), true
	}
	return Entry{}, false
}

func claudeResponse(message, rowID, line []byte) Entry {
	fields := pick(message, "id", "model", "usage")
	id := fields[0]
	if text(id) == "" { // some proxies give none
		id = rowID
	}
	if text(id) == "" {
		id = line
	}
	return Entry{
		ID:     hash(id),
		Model:  ModelName(text(fields[1])),
		Tokens: tokens(fields[2], "input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
	}
}

func claudeCheckpoint(line []byte) Entry {
	row := pick(line, "startTime", "totalDuration", "modelUsage")
	totals := &Totals{Start: count(row[0]), Elapsed: count(row[1]), Models: map[string]Tokens{}}
	members(row[2], func(id, usage []byte) {
		model := ModelName(string(id))
		used := tokens(usage, "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
		totals.Models[model] = totals.Models[model].Plus(used)
	})
	return Entry{ID: hash(row[:3]...), Totals: totals}
}

func tokens(usage []byte, input, output, cacheRead, cacheWrite string) Tokens {
	v := pick(usage, input, output, cacheRead, cacheWrite, "cache_creation")
	return Tokens{count(v[0]), count(v[1]), count(v[2]), count(v[3]), min(count(pick(v[4], "ephemeral_1h_input_tokens")[0]), count(v[3]))}
}

// Subagents lists the transcripts of a Claude Code session's subagents.
func Subagents(transcript string) []string {
	return find(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents"), "agent-")
}

// find lists the JSON-lines files under dir whose names start with prefix.
func find(dir, prefix string) (paths []string) {
	// The trailing separator makes the walk follow dir if it is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, file fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(file.Name(), prefix) && strings.HasSuffix(file.Name(), ".jsonl") {
			paths = append(paths, path)
		}
		return nil // a folder that is absent or unreadable holds nothing to count
	})
	return paths
}
