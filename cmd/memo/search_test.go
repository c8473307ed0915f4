package main

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEveryWayOfSearchingTakesAQueryAsPlainText(t *testing.T) {
	const odd, chinese = `foo"bar and x-y are read in pkg/x.go:12`, "重试parseURL时缓存失效"
	for _, where := range []string{"embedded", "served", "offline"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			ann, join, cutOff := newPerson(t, uploaderRepo(t).Dir), []string{"init"}, func() {}
			if where != "embedded" {
				url, invite := serveGateway(t)
				front := httptest.NewServer(proxyTo(t, url))
				t.Cleanup(front.Close)
				join, cutOff = append(join, "--gateway", front.URL, "--invite", invite(), "--name", "Ann"), front.Close
			}
			ann.run(join...)
			ids := map[string]string{}
			for _, text := range []string{odd, chinese, "Not a-b"} {
				ids[text] = decoded[struct{ ID string }](ann, "note", text, "--confirm").ID[:8]
			}
			if where == "offline" {
				cutOff()
			}
			server := ann.agent()
			for query, text := range map[string]string{
				`foo"bar`: odd, "x-y": odd, "pkg/x.go:12": odd, "foo NOT bar": odd, "a-b": "Not a-b",
				"缓存": chinese, "parseURL": chinese, "NOT": "", "*": "", "": "", "'%": "", "AND (": "",
			} {
				quoted := fmt.Sprintf("%q", query)
				found := ann.run("search", "--json", "--", query)
				if text == "" {
					ann.has(found, "[]", "!"+ids[odd])
				}
				ann.has(found, ids[text])
				server.expect(true, ids[text], "memo_context", `{"fresh": true, "task": `+quoted+`}`)
				if strings.TrimSpace(query) != "" {
					server.expect(true, ids[text], "memo_search", `{"query": `+quoted+`}`)
					server.expect(true, "", "memo_retrieve", `{"query": `+quoted+`}`)
				}
			}
		})
	}
}
