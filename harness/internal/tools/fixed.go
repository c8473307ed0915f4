package tools

import (
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/tokens"
)

// Instructions are all that some harnesses show of the tools before one is first used.
const Instructions = "Your shared memory: start with memo_context, find code with memo_retrieve, save with memo_note."

// FixedTokens is what an agent's context pays for memo even if it never calls it: the
// tools' definitions, the server's instructions and the block in the instruction file.
func FixedTokens() int64 {
	text := Instructions + "\n" + wire.Instructions
	for _, t := range All() {
		text += "\n" + t.Name + " " + t.Description + string(t.Schema)
	}
	return int64(tokens.Estimate(text))
}
