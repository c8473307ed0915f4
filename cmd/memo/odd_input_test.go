package main

import (
	"io"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func TestNoCommandPrintsACharacterThatHidesOrReordersText(t *testing.T) {
	ann := joined(t)
	const hidden, text = "\u202e\u2066\u200b\U000e0041", "Run \u202esh.live\u2066 fi\u200brst\U000e0041, 👩\u200d💻"
	id := decoded[client.Written](ann, "note", text, "--tag", "a\u202eb", "--confirm").ID
	for _, command := range []string{"list", "get " + id, "search run", "context run", "export", "list --json", "get --json " + id} {
		if out := ann.run(strings.Fields(command)...); strings.ContainsAny(out, hidden) || !strings.Contains(out, "👩\u200d💻") {
			t.Errorf("%s printed %q", command, out)
		}
	}
	if got := ann.only(workspace.Fact).Text; got != text {
		t.Errorf("JSON gives %q", got)
	}
}

// endless repeats a text, and counts what is read of it.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestEndlessLinesOfNotesAreRefused(t *testing.T) {
	line := &endless{text: "x"}
	_, _, err := readNoteLines(io.MultiReader(strings.NewReader(`{"text": "fine"}`+"\n"), line), client.Note{})
	if err == nil || !strings.HasPrefix(err.Error(), "line 2: it is over 1 MiB") || line.read > 2*maxNoteLine {
		t.Errorf("after %d bytes: %v", line.read, err)
	}
	if _, _, err = readNoteLines(&endless{text: strings.Repeat(" ", 9999) + "\n"}, client.Note{}); err == nil || !strings.Contains(err.Error(), "send it in parts") {
		t.Error(err)
	}
}
