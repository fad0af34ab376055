package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/workspace"
)

func init() { subcommands = append(subcommands, newRedact) }

func newRedact() *cobra.Command {
	return &cobra.Command{
		Use:     "redact [FILE...]",
		Short:   "Copy files or standard input with secrets replaced",
		Example: "  poly redact build.log\n  docker compose config | poly redact",
		RunE: func(cmd *cobra.Command, files []string) error {
			a, err := openProjectOrUser(cmd)
			if err != nil {
				return err
			}
			defer a.Close()
			ctx := cmd.Context()
			a.Providers.Statuses(ctx) // finding a key teaches it to the redactor
			if a.Workspace != nil {
				a.Redactor.Learn(a.Workspace.Secrets(ctx)...)
			}
			if len(files) == 0 {
				files = []string{"-"}
			}
			done := make(chan error, 1)
			go func() { done <- concatenate(ctx, a.Redactor.Writer(os.Stdout), files) }()
			select {
			case err := <-done:
				return err
			case <-ctx.Done(): // a read cannot be interrupted
				return ctx.Err()
			}
		},
	}
}

// openProjectOrUser also works in a folder that cannot be a project, such as home.
func openProjectOrUser(cmd *cobra.Command) (*app.App, error) {
	if _, err := workspace.FindRoot("."); err != nil {
		return app.OpenUser()
	}
	return openApp(cmd)
}

// concatenate closes w after each file. After an error it does not, since what
// w holds back may be the start of a secret.
func concatenate(ctx context.Context, w io.WriteCloser, files []string) error {
	for _, name := range files {
		f, err := os.Stdin, ctx.Err()
		if name != "-" && err == nil {
			f, err = os.Open(name)
		}
		if err != nil {
			return err
		}
		_, err = io.Copy(w, f)
		if f != os.Stdin {
			err = errors.Join(err, f.Close())
		}
		if err == nil {
			err = w.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
