package repokey

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Repo is a repo as one machine's remote names it.
type Repo struct {
	Key string
	// Aliases are keys that its server's other URLs give. They hold on every machine.
	Aliases []string
	// Literal are keys that the remote gives without this machine's settings, or
	// through its mirror. Elsewhere they may name another repo.
	Literal []string
}

// Identify returns the repo behind a remote, given as the clone spells it and as
// git fetches it after insteadOf. It reads the user's ssh and AWS settings, and
// starts no process.
func Identify(written, fetched string, getenv func(string) string) (Repo, error) {
	repo, err := resolve(fetched, getenv)
	if written == "" || written == fetched {
		return repo, err
	}
	named, namedErr := resolve(written, getenv)
	if namedErr != nil || isShorthand(written, named.Key) {
		return repo, err
	}
	// insteadOf leads to a mirror, unless a private name leads to a public host.
	if err == nil && isPublic(hostOf(repo.Key)) && !isPublic(hostOf(named.Key)) {
		named, repo = repo, named
	}
	if err == nil {
		named.Literal = without(named.Key, slices.Concat(named.Literal, repo.Keys()))
	}
	return named, nil
}

// Keys returns every key of the repo, its own first.
func (r Repo) Keys() []string { return slices.Concat([]string{r.Key}, r.Aliases, r.Literal) }

// Has reports whether key is one of the repo's.
func (r Repo) Has(key string) bool {
	return key != "" && slices.Contains(r.Keys(), key) || r.MayBe(key)
}

// isShorthand reports whether a remote, such as gh:acme/shop, names no server
// until insteadOf has rewritten it.
func isShorthand(remote, key string) bool {
	scheme, _, isURL := strings.Cut(remote, "://")
	host := hostOf(key)
	named := isURL && slices.Contains([]string{"https", "http", "ssh", "git"}, strings.ToLower(scheme))
	return host == "" || !named && !strings.Contains(host, ".")
}

func resolve(remote string, getenv func(string) string) (Repo, error) {
	remote = strings.TrimSpace(remote)
	literal, _ := Normalize(remote) // a helper's address may have none
	helper, address := cutHelper(remote)
	var repo Repo
	var err error
	switch helper {
	case "codecommit":
		repo, err = codeCommit(address, getenv)
	case "ext":
		repo = opaque(helper, address) // a command line, which may hold a secret
	default:
		if repo, err = locate(address, getenv); err != nil && helper != "" {
			repo, err = opaque(helper, address), nil
		}
	}
	if err != nil {
		return Repo{}, err
	}
	repo.Aliases = without(repo.Key, repo.Aliases)
	repo.Literal = without(repo.Key, append(repo.Literal, literal))
	return repo, nil
}

// cutHelper returns the remote helper that git would start, if any, and the
// address that it would be given.
func cutHelper(remote string) (helper, address string) {
	if helper, address, ok := strings.Cut(remote, "::"); ok && isScheme(helper) {
		return helper, address
	}
	scheme, _, isURL := strings.Cut(strings.ToLower(remote), "://")
	builtIn := strings.Contains(scheme, "ssh") || slices.Contains([]string{"https", "http", "ftps", "ftp", "git", "file"}, scheme)
	if isURL && isScheme(scheme) && !builtIn {
		return scheme, remote
	}
	return "", remote
}

// opaque names a repo whose address only its helper can read.
func opaque(helper, address string) Repo {
	sum := sha256.Sum256([]byte(address))
	return Repo{Key: strings.ToLower(strings.ReplaceAll(helper, "+", "-")) + "/" + hex.EncodeToString(sum[:10])}
}

func locate(remote string, getenv func(string) string) (Repo, error) {
	key, err := Normalize(remote)
	if err != nil || hostOf(key) == "" {
		return Repo{Key: key}, err
	}
	scheme, rest, isURL := strings.Cut(strings.ToLower(remote), "://")
	if !isURL {
		scheme, rest = "", scheme
	}
	authority, _, _ := strings.Cut(rest, "/")
	if scheme == "https" || scheme == "http" {
		return onWeb(key), nil
	}
	if isSSH := strings.Contains(scheme, "ssh") || !isURL && strings.Contains(authority, ":"); !isSSH {
		return Repo{Key: key}, nil
	}
	host, path, _ := split(remote)
	host = realHost(host, getenv)
	if user, _, ok := strings.Cut(authority, "@"); ok && host == azureLegacySSH && !strings.HasPrefix(cleanPath(path), "v3/") {
		org, _, _ := strings.Cut(user, ":")
		host = org + ".visualstudio.com"
	}
	if found, err := Normalize(host + "/" + escape(path, true)); err == nil {
		key = found
	}
	return Repo{Key: key, Aliases: webKeys(key, afterLast(authority, ":"))}, nil
}

// Owner returns the host and owner in a key, or "" if it has no owner: a path, a
// repo with no remote, or one at the top of its server.
func Owner(key string) string {
	parts := strings.Split(key, "/")
	switch host := parts[0]; {
	case host == "" || len(parts) < 3 || strings.HasPrefix(host, codeCommitHost):
		return ""
	case isPublic(host):
		return host + "/" + parts[1]
	}
	// On any other server the first folder may be everyone's, as /home is, or the
	// path that a GitLab is served under.
	return strings.Join(parts[:len(parts)-1], "/")
}

func hostOf(key string) string {
	host, _, _ := strings.Cut(key, "/")
	return host
}

// without returns the distinct keys, other than own and the empty one.
func without(own string, keys []string) (rest []string) {
	for _, key := range keys {
		if key != own && key != "" && !slices.Contains(rest, key) {
			rest = append(rest, key)
		}
	}
	return rest
}
