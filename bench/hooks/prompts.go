package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/sandbox"
)

// labelled is a note or a task of the lens benchmark's model-labelled sets.
type labelled struct {
	Ref, Type, Text, Query string
	Evidence, Relevant     []string
}

func readLabelled(name string) (rows []labelled) {
	for line := range strings.Lines(string(sandbox.Must(os.ReadFile("bench/lens/testdata/" + name + ".jsonl")))) {
		var row labelled
		sandbox.Check(json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

// scorePrompts reports what the prompt hook adds, over the notes on RxJS, to tasks
// on RxJS and to tasks on another project.
func scorePrompts(binary, repo string) {
	box := sandbox.New(binary, repo)
	defer box.Remove()
	box.Run("", "memo", "init", "--harness", "claude")
	notes, lines := readLabelled("rxjs.notes"), ""
	for _, note := range notes {
		lines += sandbox.JSON(object{"text": note.Text, "type": note.Type, "evidence": note.Evidence, "confirm": true}) + "\n"
	}
	ids := strings.Split(box.Run(lines, "memo", "note", "--jsonl", "--json"), "\n")
	for _, set := range []string{"rxjs", "ra-core"} {
		tasks := readLabelled(set + ".tasks")
		var answered, added, relevant int
		for i, task := range tasks {
			reply := box.Run(sandbox.JSON(object{"session_id": fmt.Sprint(set, i), "prompt": task.Query}), "memo", "hook", "UserPromptSubmit")
			before := added
			for n, note := range notes {
				var stored struct{ ID string }
				if sandbox.Check(json.Unmarshal([]byte(ids[n]), &stored)); strings.Contains(reply, stored.ID[:8]) {
					if added++; set == "rxjs" && slices.Contains(task.Relevant, note.Ref) {
						relevant++
					}
				}
			}
			answered += min(added-before, 1)
		}
		fmt.Printf("%d notes; %d of %d %s tasks get any; %d of the %d added are labelled relevant\n", len(notes), answered, len(tasks), set, relevant, added)
	}
}
