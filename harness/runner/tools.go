package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/tools"
	"github.com/memo/memo/internal/model"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
)

// toolsFor returns nil for a model that is asked for plain text. It leaves out what
// destroys, since no one is there to allow it.
func (r *run) toolsFor(j *job) []tools.Tool {
	if _, refused := r.toolless.Load(j.Model); refused || r.options.NoTools {
		return nil
	}
	all := slices.DeleteFunc(tools.All(), func(t tools.Tool) bool { return t.Effect == tools.Destroys })
	note := tools.Note(j.found)
	all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == note.Name })] = note
	const bytesPerToken, most = 3, 24_000
	return append(all, readTool(min(j.profile.Total*bytesPerToken, most)))
}

func (r *run) useTools(ctx context.Context, j *job, offered []tools.Tool, calls []model.Call) []model.Result {
	results := make([]model.Result, len(calls))
	for i, call := range calls {
		r.tell(j.ID, Running, fmt.Sprintf("%.40s %.80s", call.Name, textfmt.OneLine(redact.Text(string(call.Arguments)))))
		text, err := useTool(ctx, j.memo, offered, call)
		if err != nil {
			text = "Error: " + err.Error()
		}
		results[i] = model.Result{CallID: call.ID, Failed: err != nil, Block: model.Block{Text: cmp.Or(text, "(nothing)")}}
	}
	return results
}

func useTool(ctx context.Context, memo *client.Client, offered []tools.Tool, call model.Call) (string, error) {
	i := slices.IndexFunc(offered, func(t tools.Tool) bool { return t.Name == call.Name })
	switch {
	case i < 0:
		return "", fmt.Errorf("there is no tool %q; you cannot write files or run commands", call.Name)
	case !json.Valid(call.Arguments):
		return "", fmt.Errorf("the arguments are not JSON; call %s again as its schema says", call.Name)
	}
	return offered[i].Run(ctx, memo, call.Arguments)
}

type readArguments struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func readTool(maxBytes int) tools.Tool {
	return tools.New("read_file", "Read a file of the repo, with line numbers, or list a folder. For one symbol, memo_retrieve is cheaper.",
		tools.Reads, `
		"path": {"type": "string", "description": "From the repo's root, which is ."},
		"line": {"type": "integer", "description": "The line to start at"}`, []string{"path"},
		func(ctx context.Context, memo *client.Client, a readArguments) (string, error) {
			content, err := memo.ReadFile(ctx, a.Path)
			if err != nil {
				files, _ := memo.Files(ctx) // the first error says more
				if content = listFolder(files, a.Path); content == nil {
					return "", err
				}
			}
			if bytes.IndexByte(content, 0) >= 0 {
				return "", fmt.Errorf("%q is not text", a.Path)
			}
			return page(withoutSecrets(string(content)), max(a.Line, 1), maxBytes), nil
		})
}

// listFolder returns what is directly in a folder, one name a line.
func listFolder(files []string, folder string) []byte {
	prefix := strings.TrimPrefix(path.Clean(folder)+"/", "./")
	var names []string
	for _, file := range files {
		if rest, ok := strings.CutPrefix(file, prefix); ok {
			names = append(names, prefix+strings.SplitAfter(rest, "/")[0])
		}
	}
	if names == nil {
		return nil
	}
	return []byte(strings.Join(slices.Compact(names), "\n"))
}

// withoutSecrets redacts a whole file, so that no page starts inside a secret.
func withoutSecrets(text string) string { return strings.ToValidUTF8(redact.Text(text), "\uFFFD") }

func page(text string, first, maxBytes int) string {
	const longestLine = 500
	var out strings.Builder
	n := 0
	for line := range strings.Lines(text) {
		if n++; n < first {
			continue
		}
		if out.Len() >= maxBytes {
			return out.String() + fmt.Sprintf("(there is more: call again with line %d)", n)
		}
		line = strings.TrimRight(line, "\r\n")
		if short := fmt.Sprintf("%.*s", longestLine, line); short != line {
			line = short + "…"
		}
		fmt.Fprintf(&out, "%d\t%s\n", n, line)
	}
	return cmp.Or(out.String(), fmt.Sprintf("(it has %d lines)", n))
}
