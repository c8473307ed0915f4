package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

var (
	inlineCode = regexp.MustCompile("`([^`\n]+)`")
	// A call of memo starts a line, or follows a prompt, an operator, a variable or sudo.
	memoCall    = regexp.MustCompile(`(?m)(?:^\s*|\$ |[|&;(] ?|=\S+ |-u memo |/bin/)memo ([^|&;)>#\n]+)`)
	quotedWord  = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	bareFlag    = regexp.MustCompile(`^--([a-z][a-z-]*)(?: [A-Z]+)?$`)
	repoPath    = regexp.MustCompile(`(?m)(?:^|go (?:run|test|install|build) \./)((?:bench|client|cmd|codegraph|docs|gateway|harness|internal|testdata|usage|workspace|\.ci)/[\w./-]*\w)(?:$| )`)
	placedName  = regexp.MustCompile("`(?:\\w+\\.)?(\\w+)`,? in `([\\w/]+\\.go)`")
	pageLink    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	headingLine = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// unknownNames lists the commands, flags, source paths and declarations that a
// page names and that do not exist.
func unknownNames(p page) (faults []string) {
	app := newApp()
	root := &cli.Command{Flags: app.Flags, Subcommands: app.Commands}
	var code []string
	for _, span := range inlineCode.FindAllStringSubmatch(p.prose, -1) {
		code = append(code, span[1])
		if m := bareFlag.FindStringSubmatch(span[1]); m != nil && !anyTakes(root, m[1]) {
			faults = append(faults, "no command takes "+span[1])
		}
	}
	for _, b := range p.blocks {
		switch b.language {
		case "sh", "console":
			for _, s := range b.steps() {
				code = append(code, strings.ReplaceAll(s.command, "\\\n", " "))
			}
		case "yaml", "ini":
			code = append(code, b.lines...)
		}
	}
	for _, m := range placedName.FindAllStringSubmatch(p.prose, -1) {
		source, _ := os.ReadFile(filepath.Join(projectRoot, m[2])) // a missing file declares nothing
		if !regexp.MustCompile(`(?m)^(func|var|type) (\(.*?\) )?` + m[1] + `\b`).Match(source) {
			faults = append(faults, m[2]+" does not declare "+m[1])
		}
	}
	for _, text := range code {
		for _, call := range memoCall.FindAllStringSubmatch(quotedWord.ReplaceAllString(text, "TEXT"), -1) {
			if word := unknownWord(root, strings.Fields(call[1])); word != "" {
				faults = append(faults, fmt.Sprintf("there is no %s in `%s`", word, text))
			}
		}
		for _, m := range repoPath.FindAllStringSubmatch(text, -1) {
			if !inProject(m[1]) {
				faults = append(faults, "there is no "+m[1])
			}
		}
	}
	return faults
}

func unknownWord(command *cli.Command, words []string) string {
	for i := 0; i < len(words); i++ {
		word := strings.Trim(words[i], "[]")
		switch {
		case word == "--":
			return ""
		case word == "--help", word == "--version":
		case len(word) > 1 && word[0] == '-':
			if name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "="); !takes(command, name) {
				return word
			}
			if takesValue(command.Flags, word) {
				i++
			}
		case len(command.Subcommands) > 0 && word != strings.ToUpper(word):
			if command = command.Command(word); command == nil {
				return word
			}
		}
	}
	return ""
}

func takes(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
}

func anyTakes(command *cli.Command, name string) bool {
	return name == "help" || name == "version" || takes(command, name) ||
		slices.ContainsFunc(command.Subcommands, func(sub *cli.Command) bool { return anyTakes(sub, name) })
}

func inProject(name string) bool {
	_, err := os.Stat(filepath.Join(projectRoot, name))
	return err == nil
}

// brokenLinks lists a page's links to files or headings that do not exist.
func brokenLinks(p page, manual []page) (faults []string) {
	for _, link := range pageLink.FindAllStringSubmatch(p.prose, -1) {
		target := p.name
		if link[1] != "" {
			target = path.Join(path.Dir(p.name), link[1])
		}
		hasAnchor := func(other page) bool { return other.name == target && slices.Contains(other.anchors(), link[2]) }
		if !inProject(target) || link[2] != "" && !slices.ContainsFunc(manual, hasAnchor) {
			faults = append(faults, "a broken link: "+link[0][1:])
		}
	}
	return faults
}

// anchors spells the page's headings as GitHub does.
func (p page) anchors() (anchors []string) {
	for _, m := range headingLine.FindAllStringSubmatch(p.prose, -1) {
		words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(m[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
