package repokey

import (
	"slices"
	"strings"
)

const azureHost, azureLegacySSH = "dev.azure.com", "vs-ssh.visualstudio.com"

// resolveAlias maps the other names of well-known hosts to their main one.
func resolveAlias(host, repo string) (string, string) {
	for _, main := range [...]string{"github.com", "gitlab.com", "bitbucket.org"} {
		// github.com-work is the usual ~/.ssh/config alias for a second account.
		account, aliased := strings.CutPrefix(host, main+"-")
		if aliased && !strings.Contains(account, ".") || host == "www."+main || host == "ssh."+main || host == "altssh."+main {
			return main, repo
		}
	}
	org, legacy := strings.CutSuffix(host, ".visualstudio.com")
	switch {
	case host == "ssh."+azureHost || host == azureLegacySSH:
		return azureHost, azurePath(strings.TrimPrefix(repo, "v3/"))
	case legacy:
		return azureHost, azurePath(org + "/" + strings.TrimPrefix(repo, "defaultcollection/"))
	case host == azureHost:
		return azureHost, azurePath(repo)
	}
	return host, repo
}

// azurePath returns organization/project/repo. A URL may leave out the project
// when the repo has its name.
func azurePath(repo string) string {
	parts := slices.DeleteFunc(strings.Split(repo, "/"), func(part string) bool {
		return part == "_git" || part == "_ssh" || part == "_optimized" || part == "_full"
	})
	parts = strings.Split(cleanPath(strings.Join(parts, "/")), "/")
	if len(parts) == 2 {
		parts = append(parts, parts[1])
	}
	return strings.Join(parts, "/")
}
