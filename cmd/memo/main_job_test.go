package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

const uploadSource = "export function upload(file: string) {\n  return retry(3, file);\n}\nfunction retry(times: number, file: string) {\n  return file.repeat(times);\n}\n"

func uploaderRepo(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	repo.Write("src/upload.ts", uploadSource)
	repo.Commit("Add the uploader")
	repo.Git("remote", "add", "origin", "git@github.com:acme/shop.git")
	return repo
}

func TestANoteReachesATeammateUntilTheirCodeChanges(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	annRepo := uploaderRepo(t)
	boRepo := annRepo.Clone()
	boRepo.Git("remote", "set-url", "origin", "https://GitHub.com/Acme/shop/")
	ann, bo := newPerson(t, annRepo.Dir), newPerson(t, boRepo.Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")

	const text = "Uploads are tried three times"
	ann.in(filepath.Join(annRepo.Dir, "src")).agent().
		expect(true, "verified", "memo_note", `{"text": "`+text+`", "evidence": ["src/upload.ts#upload"]}`)

	const task = `{"task": "make uploads more reliable"}`
	bo.agent().expect(true, text, "memo_context", task)
	bo.agent().expect(true, text, "memo_retrieve", `{"query": "upload"}`)

	boRepo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3", "retry(5", 1))
	bo.has(bo.agent().expect(true, "## Recheck", "memo_context", task), text, "unconfirmed", "+  return retry(5, file);")
	if got := decoded[lens.Lens](bo, "context", "uploads"); len(got.Items) != 0 || len(got.Rechecks) != 1 {
		t.Errorf("Bo is still served %v", got.Items)
	}
	if got := decoded[lens.Lens](ann, "context", "uploads"); len(got.Items) != 1 || got.Items[0].State != workspace.Verified || got.Items[0].Agent != "test-agent" {
		t.Errorf("Bo's edit reached Ann: %v", got.Items)
	}
}

func TestMembersWhoInitAtOnceShareAWorkspace(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	origin := uploaderRepo(t)
	var members []person
	var group errgroup.Group
	var starts []func() error
	for range 4 {
		clone := origin.Clone()
		clone.Git("remote", "set-url", "origin", "git@github.com:acme/shop.git")
		member := newPerson(t, clone.Dir)
		members, starts = append(members, member), append(starts, member.later("init", "--gateway", url, "--invite", invite()))
	}
	for _, start := range starts {
		group.Go(start)
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	first := decoded[client.Status](members[0], "status").Workspace
	for _, member := range members[1:] {
		if got := decoded[client.Status](member, "status").Workspace; got != first {
			t.Errorf("workspaces %s and %s", first, got)
		}
	}
}

func TestManyProcessesShareAStoreThatDoesNotExistYet(t *testing.T) {
	t.Parallel()
	const processes, each = 16, 20
	origin := uploaderRepo(t)
	ann := newPerson(t, origin.Dir)
	var writers []person
	for range processes {
		clone := origin.Clone()
		clone.Git("remote", "set-url", "origin", "git@github.com:acme/shop.git")
		writers = append(writers, ann.in(clone.Dir))
	}
	var group errgroup.Group
	for i, writer := range writers {
		group.Go(func() error {
			err := writer.later("init")()
			for j := 0; j < each && err == nil; j++ {
				err = writer.later("note", fmt.Sprintf("finding %d of writer %d", j, i))()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if got := len(decoded[[]workspace.Reading](writers[0], "list")); got != processes*each {
		t.Errorf("%d notes, want %d", got, processes*each)
	}
}

func TestTheEnvironmentStandsInForInit(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	out, err := ann.command("init", "--gateway", url, "--invite", invite()).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	key := strings.Fields(string(out[strings.Index(string(out), "memo_key_"):]))[0]
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")

	job := newPerson(t, repo.Dir).in(repo.Dir, "MEMO_GATEWAY_URL="+url, "MEMO_API_KEY="+key)
	if got := decoded[[]workspace.Reading](job, "list"); len(got) != 1 || got[0].State != workspace.Verified {
		t.Errorf("a job with no config reads %v", got)
	}

	// A key that was saved for one gateway is not offered to another.
	other, _ := serveGateway(t)
	if out, err := ann.in(repo.Dir, "MEMO_GATEWAY_URL="+other).command("list").CombinedOutput(); err == nil || !strings.Contains(string(out), "no key for "+other) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheGatewayServesTLS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // for its certificate, which covers 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	certificate := save("CERTIFICATE", donor.Certificate().Raw)
	url, invite := serveGateway(t, "--tls-cert", certificate, "--tls-key", save("PRIVATE KEY", key))
	repo := uploaderRepo(t)
	ann, code := newPerson(t, repo.Dir), invite()

	if out, err := ann.command("init", "--gateway", url, "--invite", code).CombinedOutput(); err == nil || !strings.Contains(string(out), "SSL_CERT_FILE") {
		t.Errorf("an unknown certificate: %v: %s", err, out)
	}
	if got := decoded[client.Status](ann.in(repo.Dir, "SSL_CERT_FILE="+certificate), "init", "--gateway", url, "--invite", code); !strings.HasPrefix(got.Gateway, "https://") {
		t.Errorf("joined %s", got.Gateway)
	}
}
