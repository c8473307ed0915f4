package repokey

import (
	"cmp"
	"net/netip"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/home"
)

// maxIncludes bounds files that include one another.
const maxIncludes = 256

// realHost returns the name that teammates know an ssh host by.
func realHost(host string, getenv func(string) string) string {
	name := sshHostName(host, home.User(getenv))
	address, err := netip.ParseAddr(name)
	switch isDomain := strings.Contains(host, "."); {
	case isPublic(host), name == "localhost", err == nil && (isDomain || address.IsLoopback()):
		name = host // HostName is only the way there, such as a tunnel
	case address.Is6():
		name = "[" + name + "]"
	}
	for _, door := range []string{"ssh.", "altssh."} {
		if main, ok := strings.CutPrefix(name, door); ok && strings.Contains(main, ".") && main != azureHost {
			return main
		}
	}
	return name
}

// sshHostName returns the HostName that ssh's config gives a host. `ssh -G` would
// tell too, but it runs the config's Match exec commands and may query DNS.
func sshHostName(host, userHome string) string {
	c := sshConfig{host: host, home: userHome}
	if userHome != "" {
		c.read("config", filepath.Join(userHome, ".ssh"))
	}
	c.read("ssh_config", "/etc/ssh")
	return strings.ToLower(cmp.Or(strings.ReplaceAll(c.hostName, "%h", host), host))
}

type sshConfig struct {
	host, home string
	hostName   string // the first that applies
	files      int
}

// read takes in the files that a pattern matches, from dir if it is relative.
func (c *sshConfig) read(pattern, dir string) {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		pattern = filepath.Join(c.home, rest)
	} else if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(dir, pattern)
	}
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		if c.files++; c.files <= maxIncludes {
			c.scan(readSettings(name), dir)
		}
	}
}

func (c *sshConfig) scan(text, dir string) {
	applies := true
	for line := range strings.Lines(text) {
		words := sshWords(line)
		if len(words) < 2 || c.hostName != "" {
			continue
		}
		switch keyword, args := strings.ToLower(words[0]), words[1:]; {
		case keyword == "host":
			applies = c.fits(args)
		case keyword == "match":
			applies = c.meets(args)
		case keyword == "hostname" && applies:
			c.hostName = args[0]
		case keyword == "include" && applies:
			for _, pattern := range args {
				c.read(pattern, dir)
			}
		}
	}
}

// fits reports whether a pattern matches the host, and no negated one does.
func (c *sshConfig) fits(patterns []string) (found bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(strings.ToLower(pattern), "!")
		matched, _ := path.Match(pattern, c.host)
		if matched && negated {
			return false
		}
		found = found || matched
	}
	return found
}

// meets is false of any criterion but the host's name, since the rest vary from one
// connection to the next.
func (c *sshConfig) meets(criteria []string) bool {
	for ; len(criteria) > 1; criteria = criteria[2:] {
		name, negated := strings.CutPrefix(strings.ToLower(criteria[0]), "!")
		if name != "host" && name != "originalhost" || c.fits(strings.Split(criteria[1], ",")) == negated {
			return false
		}
	}
	return len(criteria) == 0 || strings.EqualFold(criteria[0], "all")
}

// sshWords splits a line into its keyword and arguments, without any comment.
func sshWords(line string) (words []string) {
	quoted := false
	for _, word := range strings.FieldsFunc(line, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (unicode.IsSpace(r) || r == '=')
	}) {
		if word[0] == '#' {
			break
		}
		words = append(words, strings.ReplaceAll(word, `"`, ""))
	}
	return words
}
