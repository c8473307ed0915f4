package repokey

import (
	"slices"
	"strings"
)

const (
	bitbucketSSHPort = "7999"
	gerritSSHPort    = "29418"
)

// isPublic reports whether anyone may have an account on the host.
func isPublic(host string) bool {
	return slices.Contains([]string{"github.com", "gitlab.com", "bitbucket.org", azureHost, "codeberg.org", "gitee.com", "git.sr.ht"}, host)
}

func hasLabel(host string, labels ...string) bool {
	words := strings.FieldsFunc(host, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(labels, word) })
}

// hasPlainPaths reports whether the host is known to put nothing before an owner's
// name, which may then be "a" or "scm".
func hasPlainPaths(host string) bool {
	return isPublic(host) || hasLabel(host, "github", "ghe", "gitlab", "gitea", "forgejo", "gogs")
}

func isBitbucket(host string) bool { return hasLabel(host, "bitbucket", "stash") }

func isGerrit(host string) bool { return hasLabel(host, "gerrit", "review", "googlesource") }

// onWeb drops what a server puts before a repo's path over HTTP and not over ssh:
// Bitbucket Data Center's scm, Gerrit's a, and the folder that either is served from.
func onWeb(key string) Repo {
	host, path, _ := strings.Cut(key, "/")
	parts := strings.Split(path, "/")
	prefix := 0
	switch n := len(parts); {
	case hasPlainPaths(host):
	case n == 3 && parts[0] == "scm", n > 1 && parts[0] == "a":
		prefix = 1
	case n > 3 && parts[n-3] == "scm" && (isBitbucket(host) || n == 4 && slices.Contains([]string{"bitbucket", "stash", "git"}, parts[0])):
		prefix = n - 2
	case n > 2 && parts[1] == "a" && (parts[0] == "r" || parts[0] == "gerrit"):
		prefix = 2
	case n > 1 && parts[0] == "r" && isGerrit(host):
		prefix = 1
	}
	short, err := Normalize(host + "/" + strings.Join(parts[prefix:], "/"))
	if err != nil {
		short = key
	}
	return Repo{Key: short, Aliases: append(webKeys(short, ""), key)}
}

// webKeys returns the key that the server's HTTP URL gives when taken literally, if
// its name or ssh port shows what server it is.
func webKeys(key, port string) []string {
	switch host, path, _ := strings.Cut(key, "/"); {
	case hasPlainPaths(host):
	case (port == bitbucketSSHPort || isBitbucket(host)) && strings.Count(path, "/") == 1:
		return []string{host + "/scm/" + path}
	case port == gerritSSHPort || isGerrit(host):
		return []string{host + "/a/" + path}
	}
	return nil
}
