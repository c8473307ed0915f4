package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
)

// teammate joins two people to a served gateway, through a proxy that counts the
// bytes of graph that each sends.
func (b *bench) teammate(t *table) error {
	operator, err := b.newUser(b.tmp)
	if err != nil {
		return err
	}
	operator.dir = operator.home
	address, stop, err := b.serve(operator)
	if err != nil {
		return err
	}
	defer stop()
	var uploaded atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(address)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/facts") || strings.HasSuffix(r.URL.Path, "/snapshots") {
			uploaded.Add(r.ContentLength)
		}
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()

	var cells [2]string
	met := false
	for i := range cells {
		c, parsed, err := b.join(operator, proxy.URL)
		if err != nil {
			return err
		}
		sent := uploaded.Swap(0)
		cells[i], met = fmt.Sprintf("%s, %s files parsed, %d bytes of graph sent", c, parsed, sent), parsed == "0" && sent == 0
	}
	t.add("A teammate's first `init`, effect", cells[1], "the first member: "+cells[0], "", "nothing parsed or uploaded", yesOrNo(met))
	return nil
}

func (b *bench) serve(operator user) (address *url.URL, stop func(), err error) {
	cmd := operator.command(b.memo, "gateway", "serve", "--listen", "127.0.0.1:0", "--db", "gateway.db")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	stop = func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	}
	log := bufio.NewReader(stderr)
	line, _ := log.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	host := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line)
	if host == "" {
		stop()
		return nil, nil, fmt.Errorf("the gateway did not start: %s", line)
	}
	return &url.URL{Scheme: "http", Host: host}, stop, nil
}

func (b *bench) join(operator user, gateway string) (c cost, parsed string, err error) {
	var invite struct{ Code string }
	if _, err := operator.decode(&invite, b.memo, "gateway", "invite", "--db", "gateway.db", "--account", "bench", "--json"); err != nil {
		return c, "", err
	}
	u, err := b.clone("effect")
	if err != nil {
		return c, "", err
	}
	out, c, err := measure(u.command(b.memo, "init", "--gateway", gateway, "--invite", invite.Code))
	if err != nil {
		return c, "", err
	}
	said := regexp.MustCompile(`already synced|parsed ([\d,]+) file`).FindSubmatch(out)
	switch {
	case said == nil:
		return c, "", fmt.Errorf("init did not say what it parsed:\n%s", out)
	case said[1] == nil:
		return c, "0", nil
	}
	return c, string(said[1]), nil
}
