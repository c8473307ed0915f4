package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/labelled"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
)

// scorePrompts reports what the prompt hook adds, over the notes on RxJS, to tasks
// on RxJS and to tasks on another project.
func scorePrompts() {
	box := wired()
	defer box.Remove()
	notes := labelled.Tasks("rxjs")
	for i := range notes.Notes {
		notes.Notes[i].Confirm = true
	}
	ids := notes.Write(box)
	report.Table("Prompts about", "Prompts", "That get any note", "Notes added", "Labelled relevant")
	for _, corpus := range []string{"rxjs", "ra-core"} {
		tasks := labelled.Tasks(corpus).Queries
		var answered, added, relevant int
		for i, task := range tasks {
			reply := box.Run(must.JSON(object{"session_id": fmt.Sprint(corpus, i), "prompt": task.Query}), "memo", "hook", "UserPromptSubmit")
			before := added
			for ref, id := range ids {
				if strings.Contains(reply, id[:8]) {
					if added++; corpus == "rxjs" && slices.Contains(task.Relevant, ref) {
						relevant++
					}
				}
			}
			answered += min(added-before, 1)
		}
		report.Row(corpus, len(tasks), answered, added, relevant)
	}
}
