package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/version"
)

// opening is what a conversation starts from. Log is nil for a new one.
type opening struct {
	Prompt string
	Log    session.Log
}

type serveFlags struct {
	Host     string
	Port     int
	Insecure bool
}

type rootFlags struct {
	print, json, latest, fork, serve, worktree bool
	resume                                     string
	server                                     serveFlags
}

func newRoot() *cobra.Command {
	var f rootFlags
	root := &cobra.Command{
		Use:   "poly [PROMPT]",
		Short: "A coding agent that works inside a sandbox",
		Long:  "poly is a coding agent that works inside a sandbox.\nWith no flags it opens the terminal interface in this project.",
		Example: `  poly demo
  poly -p "make the tests pass" --mode auto
  git diff | poly -p "explain this change"`,
		Version: version.String(), SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
		Args: f.check,
		RunE: withApp(f.run),
	}
	root.SetVersionTemplate("poly {{.Version}}\n")
	flags := root.Flags()
	flags.BoolVarP(&f.print, "print", "p", false, "run PROMPT, with piped input appended, and print the answer")
	flags.BoolVar(&f.json, "json", false, "with -p, print one JSON event a line")
	flags.BoolVarP(&f.latest, "continue", "c", false, "go on with this project's latest conversation")
	flags.StringVarP(&f.resume, "resume", "r", "", "go on with the conversation `ID`")
	flags.BoolVar(&f.fork, "fork", false, "with --continue or --resume, go on in a copy")
	flags.BoolVar(&f.worktree, "worktree", false, "work in a disposable git worktree, then apply or discard the changes")
	flags.BoolVar(&f.serve, "serve", false, "serve the agent over HTTP")
	flags.StringVar(&f.server.Host, "host", "127.0.0.1", "with --serve, the address to listen on")
	flags.IntVar(&f.server.Port, "port", 8787, "with --serve, the port to listen on")
	flags.BoolVar(&f.server.Insecure, "insecure", false, "with --serve, skip authentication and force yolo")
	shared := root.PersistentFlags()
	shared.StringP("model", "m", "", "the model, as `provider:model`")
	shared.String("tier", "", "choose the model by `tier`: cheap, strong or long")
	shared.String("effort", "", "reasoning `effort`: "+strings.Join(llm.Efforts, ", "))
	shared.String("mode", "", "the `mode`: plan, ask (default), acceptEdits, auto or yolo")
	shared.String("sandbox", "", "the `sandbox`: native (default), docker or local")
	shared.Int("max-steps", 0, "stop a turn after `N` replies of the model")
	shared.Float64("max-cost", 0, "stop once `USD` are spent")
	root.MarkFlagsMutuallyExclusive("continue", "resume", "serve")
	root.MarkFlagsMutuallyExclusive("print", "serve")
	root.MarkFlagsMutuallyExclusive("worktree", "serve")
	root.MarkFlagsMutuallyExclusive("model", "tier")
	for _, build := range subcommands {
		root.AddCommand(build())
	}
	return root
}

func (f *rootFlags) check(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	switch {
	case f.json && !f.print:
		return errors.New("--json needs -p")
	case given("resume") && f.resume == "":
		return errors.New("--resume needs the ID of a conversation; see poly sessions")
	case !f.serve && (given("host") || given("port") || given("insecure")):
		return errors.New("--host, --port and --insecure need --serve")
	case f.serve && (len(args) > 0 || f.fork):
		return errors.New("--serve takes no prompt or conversation")
	case !f.print && len(args) > 0 && !strings.Contains(args[0], " ") && len(cmd.SuggestionsFor(args[0])) > 0:
		return errors.New("unknown command " + args[0] + "; did you mean " + cmd.SuggestionsFor(args[0])[0] + "? A prompt goes in quotes")
	}
	return nil
}

func (f *rootFlags) run(cmd *cobra.Command, a *app.App, args []string) (err error) {
	prompt := strings.Join(args, " ")
	if f.serve {
		return runServer(cmd.Context(), a, f.server)
	}
	var in app.Input
	if f.print {
		// Only what the user typed may name an image, not what is piped in.
		if in, err = a.Attach(prompt); err != nil {
			return usageError(err)
		}
		if in.Text, err = withPipedInput(cmd.Context(), in.Text); err != nil {
			return err
		}
	}
	log, err := f.openLog(a.Sessions)
	if err != nil {
		return usageError(err)
	}
	converse := func(a *app.App) error {
		if f.print {
			return runPrint(cmd.Context(), a, in, log, f.json)
		}
		return runInteractive(cmd.Context(), a, opening{prompt, log})
	}
	if f.worktree {
		return inWorktree(cmd.Context(), a, !f.print, converse)
	}
	return converse(a)
}

func (f *rootFlags) openLog(sessions session.Store) (session.Log, error) {
	if !f.latest && !f.fork && f.resume == "" {
		return nil, nil
	}
	id, err := sessions.Find(f.resume)
	if err != nil {
		return nil, err
	}
	if f.fork {
		return sessions.Fork(id)
	}
	return sessions.Open(id)
}

// openApp opens the project around the current folder, as the flags say.
func openApp(cmd *cobra.Command) (*app.App, error) {
	o, err := appOptions(cmd)
	if err != nil {
		return nil, err
	}
	return app.Open(o)
}

// withApp runs a subcommand in the project.
func withApp(run func(cmd *cobra.Command, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := openApp(cmd)
		if err != nil {
			return err
		}
		defer a.Close()
		return run(cmd, a, args)
	}
}

func appOptions(cmd *cobra.Command) (app.Options, error) {
	// The root defines these flags with these types, so no look-up fails.
	flags := cmd.Root().PersistentFlags()
	text := func(name string) string { return flags.Lookup(name).Value.String() }
	o := app.Options{Model: text("model"), Tier: text("tier"), Effort: text("effort")}
	o.MaxSteps, _ = flags.GetInt("max-steps")
	o.MaxCost, _ = flags.GetFloat64("max-cost")
	o.Hosted, _ = cmd.Root().Flags().GetBool("serve")
	var errMode, errSandbox, errLimits error
	if flags.Changed("mode") {
		o.Mode, errMode = gate.ParseMode(text("mode"))
	}
	if flags.Changed("sandbox") {
		o.Sandbox, errSandbox = sandbox.ParseKind(text("sandbox"))
	}
	if flags.Changed("max-steps") && o.MaxSteps <= 0 || flags.Changed("max-cost") && !(o.MaxCost > 0) {
		errLimits = errors.New("--max-steps and --max-cost must be above 0; leave them out for no cap")
	}
	err := errors.Join(errMode, errSandbox, errLimits,
		config.OneOf("tier", o.Tier, "cheap", "strong", "long"), config.OneOf("effort", o.Effort, llm.Efforts...))
	if err != nil {
		return o, usageError(err)
	}
	return o, nil
}
