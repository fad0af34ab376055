package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"polycode/internal/plain"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// warn writes untrusted text to stderr.
func warn(text string) { fmt.Fprintln(os.Stderr, "poly:", plain.Text(text)) }

func warnAll(texts []string) {
	for _, text := range texts {
		warn(text)
	}
}

// sayIf prints text unless there is an error to return.
func sayIf(err error, text string) error {
	if err == nil {
		fmt.Println(text)
	}
	return err
}

// askLine returns the answer in lower case, or "" if ctx ends first.
func askLine(ctx context.Context, question string) string {
	fmt.Fprintf(os.Stderr, "\n%s ", plain.Exact(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case text := <-answer:
		return text
	case <-ctx.Done():
		return ""
	}
}

// confirm asks on the terminal. Anything but a yes is a no.
func confirm(ctx context.Context, question string) bool {
	answer := askLine(ctx, question+" [y/N]")
	return answer == "y" || answer == "yes"
}
