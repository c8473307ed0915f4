package handover

import (
	"testing"

	"github.com/memo/memo/workspace"
)

func TestAPromptPicksTheWorkThatItNames(t *testing.T) {
	var open []workspace.Reading
	for _, goal := range []string{"Add a dark theme.", "Rename getUser to fetchAccount."} {
		open = append(open, workspace.Reading{Item: workspace.Item{Text: (&Handover{Goal: goal}).String()}})
	}
	for prompt, want := range map[string]int{
		"continue": 0, "Please carry on with it.": 0, "ok, pick up where we left off yesterday": 0, "what's left?": 0, "继续": 0,
		"Continue the rename": 1, "finish renaming getUser": 1, "can you pick the renaming back up": 1,
		"continue the billing export": -1, "add a test": -1,
	} {
		got := -1
		if subject, ok := Request(prompt); ok {
			got = Pick(open, subject)
		}
		if got != want {
			t.Errorf("%q picked %d", prompt, got)
		}
	}
}

func TestANoteIsAboutItsRequestAndItsCode(t *testing.T) {
	it := &workspace.Item{Text: "Asked: invoices show boxes for Japanese names\nThe agent concluded: the image has no font, and the page loads none."}
	it.Evidence = []string{"pdf/print.js#render", "pdf/print.js#loadFonts"}
	for prompt, want := range map[string]bool{
		"Japanese text on an invoice is still broken, have another go": true, "speed up rendering": true, "who calls loadFonts?": true,
		"email the invoices": false, "add an image to the login page": false, "load the users": false, "": false,
	} {
		if got := IsAbout(it, prompt); got != want {
			t.Errorf("%q gave %v", prompt, got)
		}
	}
}
