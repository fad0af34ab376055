package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"polycode/internal/app"
	"polycode/internal/keys"
	"polycode/internal/plain"
)

func init() { subcommands = append(subcommands, newKeys) }

func newKeys() *cobra.Command {
	// Cobra's own messages would quote an argument, which may be a key.
	takes := func(n int, advice string) cobra.PositionalArgs {
		return func(_ *cobra.Command, args []string) error {
			if len(args) != n {
				return errors.New(advice)
			}
			return nil
		}
	}
	cmd := &cobra.Command{
		Use: "keys", Short: "Store, list and remove API keys",
		Args: takes(0, "use poly keys set, list or rm"), RunE: listKeys,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "set PROVIDER", Short: "Store a key, typed unseen or piped in",
		Args: takes(1, "name only the provider, as in poly keys set anthropic; poly then asks for the key, or reads it from a pipe"),
		RunE: forProvider(setKey),
	}, &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "Show which providers have a key, and from where",
		Args: takes(0, "poly keys list takes no arguments"), RunE: listKeys,
	}, &cobra.Command{
		Use: "rm PROVIDER", Aliases: []string{"remove"}, Short: "Remove a stored key",
		Args: takes(1, "name one provider, as in poly keys rm anthropic"), RunE: forProvider(removeKey),
	})
	return cmd
}

// forProvider changes a provider's stored key, then warns if a variable takes precedence.
func forProvider(change func(context.Context, *app.App, string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := app.OpenUser()
		if err != nil {
			return err
		}
		defer a.Close()
		if err := a.Providers.Check(args[0]); err != nil {
			return usageError(err)
		}
		err = change(cmd.Context(), a, args[0])
		if source := a.Providers.Overriding(args[0]); source != "" {
			warn(fmt.Sprintf("%s gets its key from %s, which comes before a stored one", args[0], source))
		}
		return err
	}
}

func setKey(ctx context.Context, a *app.App, id string) error {
	key, err := readKey(ctx, id)
	if err != nil {
		return err
	}
	name, _, _ := strings.Cut(key, "=")
	switch {
	case key == "":
		err = errors.New("no key was given")
	case slices.Contains(a.Providers.KeyVariables(), name):
		err = fmt.Errorf("give the key alone, without %s=", name)
	default:
		err = app.CheckKey(key)
	}
	if err != nil {
		return usageError(err)
	}
	where, err := a.Keys.Set(ctx, id, key)
	return sayIf(err, fmt.Sprintf("Stored the key for %s in %s.", id, plain.Text(where)))
}

func removeKey(ctx context.Context, a *app.App, id string) error {
	return sayIf(a.Keys.Remove(ctx, id), fmt.Sprintf("Removed the stored key for %s.", id))
}

// readKey reads a pipe to its end, or one unseen line from a terminal.
func readKey(ctx context.Context, id string) (string, error) {
	read := func() (string, error) {
		piped, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder())), 2*keys.MaxSize))
		return string(piped), err
	}
	if isTerminal(os.Stdin) {
		state, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), state) }()
		read = func() (string, error) { return typedKey(id) }
	}
	var key string
	done := make(chan error, 1)
	go func() {
		var err error
		key, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(key), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func typedKey(id string) (string, error) {
	const maxLine = 4096 // package term drops the rest
	line, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword("API key for " + id + " (hidden): ")
	switch {
	case errors.Is(err, io.EOF): // Ctrl-C or Ctrl-D
		fmt.Fprint(os.Stderr, "\r\n")
		return "", exitError{exitInterrupted, errors.New("nothing was stored")}
	case len(line) >= maxLine:
		return "", usageError(errors.New("the key is too long to type; pipe it in"))
	case errors.Is(err, term.ErrPasteIndicator):
		return line, nil
	}
	return line, err
}

func listKeys(cmd *cobra.Command, _ []string) error {
	a, err := openApp(cmd) // for the project's .env
	if err != nil {
		if a, err = app.OpenUser(); err != nil {
			return err
		}
	}
	defer a.Close()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROVIDER\tSTATUS\tSOURCE\tVARIABLE")
	var unreadable error
	for _, s := range a.Providers.Statuses(cmd.Context()) {
		status := "not set"
		switch {
		case s.Err != nil:
			status, unreadable = "unknown", s.Err
		case s.HasKey:
			status = "set"
		case s.Keyless:
			status = "optional"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.ID, status, cmp.Or(s.Source, "-"), cmp.Or(s.EnvKey, "-"))
	}
	backend, location := a.Keys.Backend(cmd.Context())
	fmt.Fprintf(table, "\nBackend: %s\nLocation: %s\n", backend, plain.Text(location))
	err = errors.Join(table.Flush(), unreadable)
	for _, notice := range append(a.Notices(), a.Keys.Trouble()) {
		if notice != "" {
			warn(notice)
		}
	}
	return err
}
