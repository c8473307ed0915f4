package tools

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type sample struct {
	ID      string     `json:"id"`
	Limit   int        `json:"limit"`
	Private bool       `json:"private"`
	Done    *bool      `json:"done"`
	Tags    []string   `json:"tags"`
	Edges   []edgeEdit `json:"edges"`
}

func TestArgumentsInAnotherJSONTypeAreTaken(t *testing.T) {
	for raw, want := range map[string]sample{
		``:                                    {},
		`null`:                                {},
		`"{\"limit\": 3}"`:                    {Limit: 3},
		`{"limit": "3", "private": "true"}`:   {Limit: 3, Private: true},
		`{"limit": 500.0, "private": "True"}`: {Limit: 500, Private: true},
		`{"limit": " 5e2 ", "Private": 1}`:    {Limit: 500, Private: true},
		`{"done": "false"}`:                   {Done: new(false)},
		`{"done": null, "tags": null}`:        {},
		`{"id": 12345678}`:                    {ID: "12345678"},
		`{"id": "true", "tags": "[id].tsx"}`:  {ID: "true", Tags: []string{"[id].tsx"}},
		`{"tags": "[\"a\", 404]"}`:            {Tags: []string{"a", "404"}},
		`{"tags": ""}`:                        {Tags: []string{}},
		`{"edges": "supersedes:ab"}`:          {Edges: []edgeEdit{"supersedes:ab"}},

		`{"edges": {"kind": "supersedes", "to": "ab"}}`: {Edges: []edgeEdit{"supersedes:ab"}},
	} {
		var got sample
		if err := decode(json.RawMessage(raw), &got); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%s gave %+v: %v", raw, got, err)
		}
	}
}

func TestArgumentsWithNoPlainMeaningAreRefused(t *testing.T) {
	for raw, want := range map[string]string{
		`[1]`:                   "not a JSON object",
		`{"privat": true}`:      `there is no argument "privat"`,
		`{"private": "maybe"}`:  `"private" must be true or false, not "maybe"`,
		`{"private": ""}`:       "true or false",
		`{"private": "null"}`:   "true or false",
		`{"private": [true]}`:   "true or false",
		`{"private": 2}`:        "true or false",
		`{"limit": 2.5}`:        `"limit" must be a whole number, not 2.5`,
		`{"limit": "three"}`:    "a whole number",
		`{"limit": "Infinity"}`: "a whole number",
		`{"limit": 1e30}`:       "a whole number",
		`{"id": false}`:         "a string",
		`{"tags": {"a": 1}}`:    "a list of strings",

		`{"Private": true, "private": false}`: "given twice",
	} {
		if err := decode(json.RawMessage(raw), &sample{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", raw, err, want)
		}
	}
}
