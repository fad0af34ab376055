package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/config"
	"polycode/internal/dirs"
	"polycode/internal/doctor"
	"polycode/internal/keys"
	"polycode/internal/plain"
	"polycode/internal/sandbox"
)

func init() { subcommands = append(subcommands, newDoctor) }

func newDoctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Try each of the sandbox's guarantees on this machine",
		Args:  cobra.NoArgs,
		RunE:  runDoctor,
	}
}

func runDoctor(cmd *cobra.Command, _ []string) error {
	flags, err := appOptions(cmd)
	if err != nil {
		return err
	}
	failures := 0
	report := func(f doctor.Finding) {
		if f.Verdict == doctor.Fails {
			failures++
		}
		text := f.Guarantee
		if f.Detail != "" {
			text += ": " + strings.ReplaceAll(f.Detail, "\n", "\n         ")
		}
		fmt.Printf("%-8s %s\n", [...]string{doctor.Fails: "FAILS", doctor.Untried: "untried", doctor.Holds: "ok"}[f.Verdict], plain.Text(text))
	}
	row := func(name, value string) { fmt.Printf("%-8s %s\n", name, plain.Text(value)) }

	if own, err := dirs.Find(); err == nil {
		file := filepath.Join(own.Config, config.UserFile)
		if _, err := os.Stat(file); err != nil {
			file += " (not there)"
		}
		row("Config", file)
		backend, location := keys.New(keys.Options{ConfigDir: own.Config}).Backend(cmd.Context())
		if backend != keys.FromKeychain {
			location = "none is usable, so keys are stored in " + location
		}
		row("Keychain", location)
	}
	kind, policy := sandbox.Native, sandbox.Policy{}
	if runtime.GOOS == "windows" {
		kind = sandbox.Docker
	}
	kind = cmp.Or(flags.Sandbox, kind)
	settings := doctor.Finding{Guarantee: "The settings load", Verdict: doctor.Holds}
	if a, err := openApp(cmd); err != nil {
		settings.Verdict, settings.Detail = doctor.Fails, err.Error()
	} else {
		defer a.Close()
		kind, policy = a.Config().Sandbox.Kind, a.Policy()
		for _, notice := range a.Notices() {
			row("Notice", notice)
		}
	}
	if row("Sandbox", string(kind)); kind == sandbox.Docker {
		row("Image", cmp.Or(policy.Image, sandbox.DefaultImage)+" (pulled now if the engine lacks it)")
	}
	fmt.Println()
	report(settings)

	if err := doctor.Examine(cmd.Context(), kind, policy, report); cmd.Context().Err() != nil {
		return exitError{code: exitInterrupted}
	} else if err != nil {
		report(doctor.Finding{Guarantee: "The sandbox starts", Detail: err.Error()})
	}
	if failures > 0 && kind == sandbox.Local {
		return errors.New("the local sandbox confines nothing; use --sandbox native or docker")
	} else if failures > 0 {
		return exitError{code: exitFailed}
	}
	return nil
}
