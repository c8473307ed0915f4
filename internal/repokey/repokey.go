// Package repokey turns every spelling of a git remote into one key, such as
// github.com/acme/shop, which never holds a credential.
package repokey

import (
	"crypto/rand"
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/internal/problem"
)

const (
	maxKeyBytes  = 1024
	randomPrefix = "no-remote/"
	randomLength = 26
)

// No error quotes the remote: one that does not parse may hold a credential anywhere.
var (
	errEmpty     error = &problem.Error{Cause: problem.Sentinel("the remote is empty"), Fix: "give a URL such as https://github.com/acme/shop"}
	errText      error = &problem.Error{Cause: problem.Sentinel("the remote holds a control character or invalid UTF-8"), Fix: "check it with `git remote -v`"}
	errHost      error = &problem.Error{Cause: problem.Sentinel("the remote has no valid host and port"), Fix: "give a URL such as https://github.com/acme/shop"}
	errNoRepo    error = &problem.Error{Cause: problem.Sentinel("the remote names no repository"), Fix: "give a URL such as https://github.com/acme/shop"}
	errRelative  error = &problem.Error{Cause: problem.Sentinel("the remote is a relative path"), Fix: "give the absolute path"}
	errAmbiguous error = &problem.Error{Cause: problem.Sentinel("the remote has an @ in its path"), Fix: "write it as %40, or a / in a password as %2F"}
	errLong      error = &problem.Error{Cause: problem.Sentinel("the remote is over 1,024 bytes long"), Fix: "check it with `git remote -v`"}
)

// Normalize returns the key of a remote in URL, scp or absolute path form.
// A hosted repo's key is host/path in lower case, without user, port, query or
// ".git"; a local one's is its clean path. A key maps to itself, so "a/b" is
// host a: the caller resolves relative paths first. Gateways store what it
// returns, so a rule that would change a key belongs in [Identify].
func Normalize(remote string) (string, error) {
	remote = strings.TrimSpace(remote)
	if remote == "" {
		return "", errEmpty
	}
	if !utf8.ValidString(remote) || strings.ContainsFunc(remote, unicode.IsControl) {
		return "", errText
	}
	host, repo, err := split(remote)
	if err != nil {
		return "", err
	}
	if host != "" {
		repo = strings.ToLower(repo)
	}
	repo = cleanPath(repo)
	host, repo = resolveAlias(host, repo)
	if repo == "" {
		return "", errNoRepo
	}
	key := host + "/" + escape(repo, host != "")
	if len(key) > maxKeyBytes {
		return "", errLong
	}
	return key, nil
}

// Random returns a new key for a repo that has no remote.
func Random() string {
	return randomPrefix + strings.ToLower(rand.Text()[:randomLength])
}

// IsRandom reports whether key came from Random.
func IsRandom(key string) bool {
	id, ok := strings.CutPrefix(key, randomPrefix)
	return ok && len(id) == randomLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// cleanPath drops dot segments, outer slashes and every trailing ".git".
func cleanPath(p string) string {
	for {
		next := path.Clean("/" + p)[1:]
		if n := len(next) - len(".git"); n >= 0 && strings.EqualFold(next[n:], ".git") {
			next = next[:n]
		}
		next = strings.TrimPrefix(next, "~/")
		if next == p {
			return p
		}
		p = next
	}
}

// unescape decodes percent escapes, and leaves alone a path that has a bad one.
func unescape(p string) string {
	if decoded, err := url.PathUnescape(p); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return p
}

// escape encodes what would read differently if the key were parsed again.
func escape(p string, hosted bool) string {
	const hex = "0123456789abcdef"
	var b strings.Builder
	for _, r := range p {
		if r != '%' && unicode.IsPrint(r) && r != ' ' && (!hosted || !strings.ContainsRune("?#@:", r)) {
			b.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			b.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return b.String()
}
