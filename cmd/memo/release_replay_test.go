package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// issued maps what the recorded gateway made up, such as ids, keys and places in the
// feed, to what today's gave instead.
type issued map[string]string

// follow gives a request the values that its client would have been given today.
func (i issued) follow(text string) string {
	for recorded, today := range i {
		text = strings.ReplaceAll(text, recorded, today)
	}
	return text
}

// mayDiffer learns the values that a gateway makes up, and accepts those that a
// client only shows or sorts by.
func (i issued) mayDiffer(field string, want, got any) bool {
	recorded, _ := want.(string)
	today, _ := got.(string)
	if _, err := time.Parse(time.RFC3339, recorded); err == nil {
		_, err = time.Parse(time.RFC3339, today)
		return err == nil
	}
	switch {
	case slices.Contains([]string{"epoch", "seq", "score", "parts", "message", "hint"}, field):
		return fmt.Sprintf("%T", want) == fmt.Sprintf("%T", got)
	case slices.Contains([]string{"id", "workspace", "key", "code"}, field) && i[recorded] == "" && isMadeUp(recorded) && isMadeUp(today):
		i[recorded] = today
	}
	return today != "" && i[recorded] == today
}

// isMadeUp tells secrets and ids from error codes.
func isMadeUp(value string) bool {
	return strings.HasPrefix(value, "memo_") || len(value) >= 12 && strings.Trim(value, "0123456789abcdef") == ""
}

func feedPlace(answer []byte) string {
	var page struct {
		Seq   int64
		Epoch string
	}
	_ = json.Unmarshal(answer, &page) // it has been compared already
	return fmt.Sprintf("after=%d&epoch=%s", page.Seq, url.QueryEscape(page.Epoch))
}

// sortHits takes out of an answer the order of its hits, which is not promised.
func sortHits(answer any) {
	page, _ := answer.(map[string]any)
	hits, _ := page["hits"].([]any)
	id := func(hit any) string { return fmt.Sprint(hit.(map[string]any)["item"].(map[string]any)["id"]) }
	slices.SortFunc(hits, func(a, b any) int { return strings.Compare(id(a), id(b)) })
}

func TestTheFirstReleasesRequestsGetTheAnswersThatItRead(t *testing.T) {
	t.Parallel()
	team, operator := overhear(t), newPerson(t, t.TempDir())
	values, n := issued{}, 0
	for line := range strings.Lines(operator.read(filepath.Join(releaseFiles, "requests.jsonl"))) {
		var e exchange
		operator.must(json.Unmarshal([]byte(line), &e))
		if n++; n == 1 {
			var redeem struct{ Code string }
			operator.must(json.Unmarshal(e.Body, &redeem))
			values[redeem.Code] = strings.TrimSpace(operator.run("gateway", "invite", "--db", team.db, "--account", "acme"))
		}
		request, err := http.NewRequest(e.Method, team.URL+values.follow(e.Path), strings.NewReader(values.follow(string(e.Body))))
		operator.must(err)
		for name, value := range e.Header {
			request.Header.Set(name, values.follow(value))
		}
		response, err := http.DefaultClient.Do(request)
		operator.must(err)
		answer, err := io.ReadAll(response.Body)
		operator.must(err)
		operator.must(response.Body.Close())

		for _, id := range regexp.MustCompile(`"id":"(\w{32})"`).FindAllSubmatch(e.Body, -1) {
			values[string(id[1])] = string(id[1]) // the client chose it
		}
		var want, got any
		operator.must(json.Unmarshal(e.Answer, &want))
		operator.must(json.Unmarshal(answer, &got))
		sortHits(want)
		sortHits(got)
		if err := holdsAll(want, got, values.mayDiffer); err != nil || response.StatusCode != e.Status {
			t.Fatalf("request %d, %s %s: %v\nit got %d %s\nand once %d %s", n, e.Method, e.Path, err, response.StatusCode, answer, e.Status, e.Answer)
		}
		if strings.Contains(e.Path, "/changes?") {
			values[feedPlace(e.Answer)] = feedPlace(answer)
		}
	}
	if n < 90 {
		t.Errorf("only %d requests were recorded", n)
	}
}
