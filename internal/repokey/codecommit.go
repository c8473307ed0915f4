package repokey

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfile"
)

const (
	codeCommitHost = "git-codecommit."
	// anyRegion starts the key of a CodeCommit repo whose region this machine does not know.
	anyRegion = "codecommit/"
)

// codeCommit reads what git-remote-codecommit is given: codecommit://[PROFILE@]NAME,
// or REGION://[PROFILE@]NAME.
func codeCommit(address string, getenv func(string) string) (Repo, error) {
	region, rest, _ := strings.Cut(address, "://")
	name := afterLast(rest, "@")
	regionless, err := Normalize(anyRegion + name)
	if err != nil {
		return Repo{}, err
	}
	if region = strings.ToLower(region); region == "codecommit" {
		region = awsRegion(strings.TrimSuffix(strings.TrimSuffix(rest, name), "@"), getenv)
	}
	if region == "" {
		return Repo{Key: regionless}, nil
	}
	domain := ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		domain += ".cn"
	}
	key, err := Normalize(codeCommitHost + region + domain + "/v1/repos/" + name)
	return Repo{Key: key}, err
}

// MayBe reports whether the repo and key have the same name on CodeCommit, and one
// of them has no region.
func (r Repo) MayBe(key string) bool {
	lacksRegion := func(short, full string) bool {
		name, ok := strings.CutPrefix(short, anyRegion)
		return ok && strings.HasPrefix(full, codeCommitHost) && strings.HasSuffix(full, "/v1/repos/"+name)
	}
	return lacksRegion(r.Key, key) || lacksRegion(key, r.Key)
}

// awsRegion returns the profile's region, or "".
func awsRegion(profile string, getenv func(string) string) string {
	if region := getenv("AWS_DEFAULT_REGION"); region != "" {
		return region
	}
	profile = cmp.Or(profile, getenv("AWS_DEFAULT_PROFILE"), getenv("AWS_PROFILE"), "default")
	inProfile := false
	for line := range strings.Lines(readSettings(cmp.Or(getenv("AWS_CONFIG_FILE"), filepath.Join(home.User(getenv), ".aws", "config")))) {
		if section, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, _, _ = strings.Cut(section, "]")
			inProfile = strings.Trim(strings.TrimPrefix(section, "profile "), ` "`) == profile
		} else if name, value, _ := strings.Cut(line, "="); inProfile && strings.TrimSpace(name) == "region" {
			return strings.TrimSpace(value)
		}
	}
	return getenv("AWS_REGION") // which the helper ignores, so it comes last
}

// readSettings is empty for a file that cannot be read.
func readSettings(name string) string {
	data, _ := os.ReadFile(name)
	return textfile.Text(data)
}
