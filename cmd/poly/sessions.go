package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/plain"
	"polycode/internal/session"
)

func init() { subcommands = append(subcommands, newSessions) }

func newSessions() *cobra.Command {
	var asJSON bool
	list := withSessions(func(sessions session.Store, _ []string) error { return listSessions(sessions, asJSON) })
	cmd := &cobra.Command{Use: "sessions", Short: "List, export and delete this project's conversations", Args: cobra.NoArgs, RunE: list}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "list as JSON")
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List them, the latest first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "export [ID]", Short: "Print one as Markdown; the latest by default", Args: cobra.MaximumNArgs(1), RunE: withSessions(exportSession)},
		&cobra.Command{Use: "delete ID...", Aliases: []string{"rm"}, Short: "Delete some", Args: cobra.MinimumNArgs(1), RunE: withSessions(deleteSessions)},
	)
	return cmd
}

func withSessions(run func(session.Store, []string) error) func(*cobra.Command, []string) error {
	return withApp(func(_ *cobra.Command, a *app.App, args []string) error { return run(a.Sessions, args) })
}

func listSessions(sessions session.Store, asJSON bool) error {
	all, err := sessions.List()
	if err != nil {
		return err
	}
	if asJSON {
		text, _ := json.Marshal(append([]session.Info{}, all...))
		_, err := fmt.Println(plain.JSON(text))
		return err
	}
	if len(all) == 0 {
		fmt.Fprintln(os.Stderr, "This project has no conversations yet.")
	}
	for _, info := range all {
		fmt.Printf("%s  %s  %s\n", info.ID, info.Updated.Format("2006-01-02 15:04"), plain.Text(info.Title))
	}
	return nil
}

func exportSession(sessions session.Store, args []string) error {
	id, err := sessions.Find(append(args, "")[0])
	if err != nil {
		return usageError(err)
	}
	records, err := sessions.Read(id)
	if err != nil {
		return err
	}
	body := session.Markdown(session.Transcript(records), func(s string) string { return s })
	_, err = fmt.Print(plain.Text("# " + session.Title(records) + "\n\n" + body))
	return err
}

func deleteSessions(sessions session.Store, prefixes []string) error {
	for _, prefix := range prefixes {
		if prefix == "" {
			return usageError(errors.New("the ID is empty; see poly sessions"))
		}
		id, err := sessions.Find(prefix)
		if err != nil {
			return usageError(fmt.Errorf("%s: %w", prefix, err))
		}
		if err := sayIf(sessions.Delete(id), "Deleted "+id+"."); err != nil {
			return err
		}
	}
	return nil
}
