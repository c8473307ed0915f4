package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfmt"
)

// canPrompt reports whether there is a person to ask.
func canPrompt() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

var answers = once.Value[*bufio.Scanner]{Make: func() *bufio.Scanner { return bufio.NewScanner(os.Stdin) }}

// nextAnswer reads only when asked, so that an editor gets the keys in between.
func nextAnswer() <-chan string {
	line := make(chan string, 1)
	go func() {
		defer close(line)
		if answers.Get().Scan() {
			line <- answers.Get().Text()
		}
	}()
	return line
}

// ask reads a line. Ctrl-C and Ctrl-D both give context.Canceled.
func ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, textfmt.Visible(question), " ")
	select {
	case line, ok := <-nextAnswer():
		if ok {
			return strings.TrimSpace(line), nil
		}
	case <-ctx.Done():
	}
	tell("")
	return "", context.Canceled
}

// askYes asks until it gets a yes or a no. Enter alone gives the usual answer.
func askYes(ctx context.Context, question string, usual bool) (bool, error) {
	choices := " [y/N]"
	if usual {
		choices = " [Y/n]"
	}
	for {
		answer, err := ask(ctx, question+choices)
		switch strings.ToLower(answer) {
		case "":
			return usual && err == nil, err
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
	}
}

// requireYes returns declined unless the person says yes. A script is not asked.
func requireYes(ctx context.Context, question string, declined error) error {
	if !canPrompt() {
		return nil
	}
	if yes, err := askYes(ctx, question, false); !yes {
		return cmp.Or(err, declined)
	}
	return nil
}
