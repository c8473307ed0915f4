package repokey

import (
	"net/netip"
	"strings"
	"unicode"
)

// split returns a remote's host, empty for a local one, and its decoded path.
func split(remote string) (host, repo string, err error) {
	if helper, address, ok := strings.Cut(remote, "::"); ok && isScheme(helper) && strings.Contains(address, "://") {
		if region, name, _ := strings.Cut(address, "://"); helper == "codecommit" && isScheme(region) {
			return "git-codecommit." + strings.ToLower(region) + ".amazonaws.com", "v1/repos/" + afterLast(name, "@"), nil
		}
		remote = address
	}
	scheme, rest, isURL := strings.Cut(remote, "://")
	switch {
	case isURL && strings.EqualFold(scheme, "file"):
		return splitFileURL(rest)
	case isURL && isScheme(scheme):
		return splitHosted(rest, strings.ToLower(scheme))
	case hasDrive(remote):
		return "", drivePath(remote), nil
	case remote[0] == '/':
		return "", unescape(remote), nil
	case remote[0] == '.' || remote[0] == '~':
		return "", "", errRelative
	}
	return splitHosted(remote, "")
}

func splitFileURL(rest string) (host, repo string, err error) {
	if !hasDrive(rest) {
		_, rest, _ = strings.Cut(rest, "/") // git ignores the host of a file URL
	}
	if rest = unescape(rest); hasDrive(rest) {
		rest = drivePath(rest)
	}
	return "", rest, nil
}

// splitHosted parses [user[:password]@]host[:port]/path. Without a scheme it
// is the scp form, in which the colon starts the path.
func splitHosted(rest, scheme string) (host, repo string, err error) {
	authority, repo, _ := strings.Cut(rest, "/")
	if i := strings.IndexAny(repo, "?#"); i >= 0 {
		// What looks like a query may be the end of a password, then the real host.
		if _, after, ok := strings.Cut(repo[i:], "@"); ok && strings.Contains(after, "/") {
			return "", "", errAmbiguous
		}
		repo = repo[:i]
	}
	host, tail, err := cutHost(afterLast(authority, "@"))
	if err != nil {
		return "", "", err
	}
	isPort := scheme != "" && strings.Trim(tail, "0123456789") == ""
	if !isPort {
		// ssh://git@host:acme/shop is a common blend of the two forms.
		if scheme != "" && (!strings.Contains(scheme, "ssh") || !strings.Contains(authority, "@")) {
			return "", "", errHost
		}
		repo = tail + "/" + repo
	}
	// An @ that starts no segment most likely ends a password with a slash in it.
	if strings.Count(repo, "@") != strings.Count("/"+repo, "/@") {
		return "", "", errAmbiguous
	}
	if i := strings.IndexAny(repo, "?#"); i >= 0 {
		repo = repo[:i]
	}
	return host, unescape(repo), nil
}

// cutHost splits host[:tail], and puts the host in its canonical form.
func cutHost(s string) (host, tail string, err error) {
	if inner, ok := strings.CutPrefix(s, "["); ok {
		inner, tail, _ = strings.Cut(inner, "]")
		addr, err := netip.ParseAddr(inner)
		if err != nil || !addr.Is6() {
			return "", "", errHost
		}
		return "[" + addr.WithZone("").String() + "]", strings.TrimPrefix(tail, ":"), nil
	}
	host, tail, _ = strings.Cut(s, ":")
	host = strings.TrimRight(strings.ToLower(host), ".")
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	}
	if host == "" || host[0] == '.' || strings.ContainsFunc(host, foreign) {
		return "", "", errHost
	}
	return host, tail, nil
}

func isScheme(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789+-") == ""
}

func hasDrive(p string) bool {
	return len(p) > 2 && p[0]|0x20 >= 'a' && p[0]|0x20 <= 'z' && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

// drivePath spells a Windows path, in which case does not matter, with slashes.
func drivePath(p string) string {
	return strings.ToLower(strings.ReplaceAll(p, `\`, "/"))
}

func afterLast(s, sep string) string {
	return s[strings.LastIndex(s, sep)+1:]
}
