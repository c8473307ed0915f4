package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

const gitleaksVersion = "v8.30.1"

// filter is a main package around the release's rules, from one JSON list to another.
const filter = `package main

import ("encoding/json"; "os")

func main() {
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil { panic(err) }
	for i := range texts { texts[i] = Text(texts[i]) }
	json.NewEncoder(os.Stdout).Encode(texts)
}`

// release builds the last release's rules from the repo's history.
func release() redactor {
	program := setup.Cached("redact-"+setup.FirstRelease, func(path string) {
		files := []string{filepath.Join(filepath.Dir(path), "main.go")}
		must.Do(os.WriteFile(files[0], []byte(filter), 0o600))
		for _, name := range []string{"redact.go", "settings.go", "shapes.go", "value.go"} {
			text := setup.Tool("git", "show", setup.FirstRelease+":internal/redact/"+name)
			files = append(files, filepath.Join(filepath.Dir(path), name))
			must.Do(os.WriteFile(files[len(files)-1], []byte(strings.Replace(text, "package redact", "package main", 1)), 0o600))
		}
		setup.Tool("go", append([]string{"build", "-o", path}, files...)...)
	})
	return func(texts []string) (clean []string) {
		cmd := exec.Command(program)
		cmd.Stdin = strings.NewReader(must.JSON(texts))
		must.Do(json.Unmarshal([]byte(must.Get(process.Output(cmd))), &clean))
		return clean
	}
}

// gitleaks scans each text as a file, with its default rules, and takes out what it reports.
func gitleaks() redactor {
	bin := setup.Cached("gitleaks-"+gitleaksVersion, func(dir string) {
		cmd := exec.Command("go", "install", "github.com/zricethezav/gitleaks/v8@"+gitleaksVersion)
		cmd.Env = append(os.Environ(), "GOBIN="+dir)
		must.Get(process.Output(cmd))
	})
	return func(texts []string) []string {
		dir := must.Get(os.MkdirTemp("", "gitleaks"))
		defer os.RemoveAll(dir)
		for i, text := range texts {
			must.Do(os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), []byte(text+"\n"), 0o600))
		}
		var findings []struct{ File, Secret string }
		output := setup.Tool(filepath.Join(bin, "gitleaks"), "dir", dir, "--exit-code=0", "--report-format=json", "--report-path=-")
		must.Do(json.Unmarshal([]byte(output), &findings))
		clean := append([]string(nil), texts...)
		for _, finding := range findings {
			i := must.Get(strconv.Atoi(filepath.Base(finding.File)))
			clean[i] = strings.ReplaceAll(clean[i], finding.Secret, "[redacted]")
		}
		return clean
	}
}
