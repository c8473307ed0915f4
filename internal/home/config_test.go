package home_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/internal/home"
)

func folderWith(t *testing.T, config string) (dir, path string) {
	t.Helper()
	dir = t.TempDir()
	path = filepath.Join(dir, "config.json")
	if err := os.WriteFile(path, []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir, path
}

func TestUpdateKeepsSettingsAndProtectsKeys(t *testing.T) {
	dir, path := folderWith(t, "\ufeff{\r\n \"usage\": {\"retainDays\": 30}\r\n}")
	err := home.Update(t.Context(), dir, func(c *home.Config) error {
		c.SaveKey("https://memo.example.com", "ann", "first")
		c.SaveKey("https://memo.example.com", "ann-at-work", "second")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	c, err := home.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	var usage struct{ RetainDays int }
	if err := c.Setting("usage", &usage); err != nil || usage.RetainDays != 30 {
		t.Errorf("the setting is %+v: %v", usage, err)
	}
	if saved := c.Gateways["https://memo.example.com"]; saved.Keys["ann"] != "first" || saved.Keys[saved.Member] != "second" {
		t.Errorf("the keys are %+v", saved)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v: %v", info.Mode(), err)
	}
}

func TestABrokenConfigIsNamedAndLeftAlone(t *testing.T) {
	for config, want := range map[string]string{
		"{\n\"gateway\": \"x\",\n}":    "line 3",
		"// mine\n{}":                  "no comments",
		`{"gateways":`:                 "line 1",
		`[]`:                           "JSON object",
		`{"clones": []}`:               `"clones" cannot be a JSON array`,
		`{"version": 2, "clones": []}`: "newer memo",
	} {
		dir, path := folderWith(t, config)
		err := home.Update(t.Context(), dir, func(*home.Config) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q and the path", config, err, want)
		}
		if now, _ := os.ReadFile(path); string(now) != config {
			t.Errorf("%s became %s", config, now)
		}
	}
}

func TestAFailedChangeWritesNothing(t *testing.T) {
	dir, path := folderWith(t, "{}")
	failure := errors.New("no")
	err := home.Update(t.Context(), dir, func(c *home.Config) error { c.Gateway = "half"; return failure })
	if now, _ := os.ReadFile(path); !errors.Is(err, failure) || string(now) != "{}" {
		t.Errorf("%v, and the config is %s", err, now)
	}
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	const writers = 12
	dir := filepath.Join(t.TempDir(), "new")
	var group errgroup.Group
	for i := range writers {
		group.Go(func() error {
			return home.Update(t.Context(), dir, func(c *home.Config) error {
				c.Clones[fmt.Sprint(i)] = home.Clone{}
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if c, err := home.Load(dir); err != nil || len(c.Clones) != writers {
		t.Errorf("%+v: %v", c, err)
	}
}

func TestAWrongSettingIsToldInJSONsTerms(t *testing.T) {
	for setting, want := range map[string]string{
		`[]`:             "it must be an object, not a JSON array",
		`{"days": 1.5}`:  `"days" must be a whole number, not a JSON number 1.5`,
		`{"on": "yes"}`:  `"on" must be true or false, not a JSON string`,
		`{"names": "a"}`: `"names" must be an array, not a JSON string`,
	} {
		dir, _ := folderWith(t, `{"usage": `+setting+`}`)
		c, err := home.Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		var usage struct {
			Days  int      `json:"days"`
			On    bool     `json:"on"`
			Names []string `json:"names"`
		}
		if err := c.Setting("usage", &usage); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s gives %v; want %s", setting, err, want)
		}
	}
}
