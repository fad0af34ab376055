// Package demo shows the agent at work on a sample project, with a scripted model.
package demo

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"polycode/internal/app"
	"polycode/internal/dirs"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/sandbox"
	"polycode/internal/store"
)

//go:embed sample *.json
var files embed.FS

const task = "make the test pass"

// Run plays the demo in a temporary folder. It reads none of the user's settings and keeps nothing.
func Run(ctx context.Context, w io.Writer, colour bool, kind sandbox.Kind) error {
	base, err := os.MkdirTemp("", "poly-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(base)
	// It is short and lower case, so that only the guards hide it, and not the redactor.
	secret := strings.ToLower(rand.Text()[:10])
	if err := errors.Join(
		os.CopyFS(base, files),
		store.WriteFile(filepath.Join(base, "sample", ".env"), []byte("PASSWORD is "+secret+"\n")),
		store.WriteFile(filepath.Join(base, "private", "diary.txt"), []byte(secret+"\n")),
	); err != nil {
		return err
	}
	own := filepath.Join(base, "poly")
	options := func(script string, mode gate.Mode, kind sandbox.Kind) app.Options {
		return app.Options{
			Dir: filepath.Join(base, "sample"), Model: "script:" + filepath.Join(base, script), Mode: mode, Sandbox: kind,
			Dirs: dirs.Dirs{Config: own, State: own, Cache: filepath.Join(own, "cache")},
		}
	}
	screen := &screen{w: w, colour: colour}
	screen.say(dim, "The model is scripted, so this needs no key or network.\nThe loop, the tools and the sandbox are the real ones, in a temporary project.")
	leaked := false
	emit := func(e event.Event) {
		result, _ := e.(event.ToolResult)
		leaked = leaked || strings.Contains(result.Output, secret)
		screen.show(e)
	}
	err = errNoSandbox{errors.New("the local backend confines nothing")}
	if kind != sandbox.Local {
		err = play(ctx, options("sandboxed.json", gate.Auto, kind), screen, emit)
	}
	if cause, ok := errors.AsType[errNoSandbox](err); ok && ctx.Err() == nil {
		screen.say(red, "\nThere is no sandbox here: "+cause.Error())
		screen.say(dim, "\nSo this demo runs no command, and cannot show the test or the kernel's guards. It shows the file tools alone.")
		err = play(ctx, options("files-only.json", gate.AcceptEdits, sandbox.Local), screen, emit)
	}
	if err != nil {
		return err
	}
	if leaked {
		return errors.New("the planted secret reached the model; run poly doctor, and do not rely on this sandbox")
	}
	screen.say(bold, "\nThe planted secret never reached the model. To work with a real one:")
	screen.say(normal, "  poly keys set anthropic      # or openai, google, openrouter, ...; see poly keys list\n  cd your-project && poly")
	return nil
}

type errNoSandbox struct{ error }

func play(ctx context.Context, o app.Options, screen *screen, emit event.Sink) error {
	a, err := app.Open(o)
	if err != nil {
		return err
	}
	defer a.Close()
	c, err := a.Start(app.Front{Emit: emit})
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Ready(ctx); err != nil {
		return errNoSandbox{err}
	}
	screen.say(bold, "\n> "+task)
	return c.Send(ctx, app.Input{Text: task})
}
