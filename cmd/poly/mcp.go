package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/mcp"
	"polycode/internal/plain"
	"polycode/internal/sandbox"
)

func init() { subcommands = append(subcommands, newMCP) }

func newMCP() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Check, add and manage MCP servers", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newMCPCheck(), newMCPList(), newMCPAdd(), newMCPRemove(), newMCPImport(), newMCPInstall(),
		newMCPGrant(), newMCPRevoke(), newMCPTools(), newMCPApprove(), newMCPLogin(), newMCPLogout(), newMCPSecret())
	return cmd
}

// serverCommand makes a command whose one argument names a server.
func serverCommand(verb, short string, run func(context.Context, *mcp.Manager, *mcp.Server) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1),
		RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			ctx := cmd.Context()
			server, err := a.MCP().Find(ctx, args[0])
			if err != nil {
				return usageError(err)
			}
			return run(ctx, a.MCP(), server)
		}),
	}
}

// showStatus prints where a server stands after a change, unless that failed.
func showStatus(ctx context.Context, m *mcp.Manager, s *mcp.Server, err error) error {
	return sayIf(err, plain.Text(m.Status(ctx, s).String()))
}

func newMCPList() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "Show each server's state, and what it still needs", Args: cobra.NoArgs,
		RunE: withApp(func(cmd *cobra.Command, a *app.App, _ []string) error {
			ctx := cmd.Context()
			if !asJSON {
				return sayIf(nil, plain.Text(mcp.List(a.MCPServers(ctx))))
			}
			data, err := json.Marshal(a.MCPServers(ctx))
			return sayIf(err, plain.JSON(data))
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}

func newMCPInstall() *cobra.Command {
	var update bool
	cmd := serverCommand("install", "Fetch a server's package once, and start that copy from then on", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		installed, err := m.Install(ctx, s, update)
		if err != nil {
			return err
		}
		fmt.Println(plain.Text(fmt.Sprintf("Installed %s (%s).", strings.TrimSpace(installed.Name+" "+installed.Version), installed.Hash)))
		return showStatus(ctx, m, s, nil)
	})
	cmd.Flags().BoolVar(&update, "update", false, "take the newest version that the entry allows")
	return cmd
}

func newMCPGrant() *cobra.Command {
	var g mcp.Grant
	var everywhere bool
	var cmd *cobra.Command
	cmd = serverCommand("grant", "Let one server reach hosts or files; --sandbox local runs it unconfined", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		if g.Sandbox = sandbox.Kind(cmd.Flag("sandbox").Value.String()); g.String() == "" {
			return usageError(errors.New("say what to grant: --allow-host, --read, --write, --loopback or --sandbox local"))
		}
		return showStatus(ctx, m, s, m.Grant(ctx, s, g, everywhere))
	})
	flags := cmd.Flags()
	flags.StringSliceVar(&g.AllowHosts, "allow-host", nil, "a `host`, *.domain or preset that it may reach")
	flags.StringArrayVar(&g.Read, "read", nil, "a `path` that it may read")
	flags.StringArrayVar(&g.Write, "write", nil, "a `path` that it may write")
	flags.BoolVar(&g.Loopback, "loopback", false, "its url may be on this machine")
	flags.BoolVar(&everywhere, "all-projects", false, "for a server in your own mcp.json, grant it in every project")
	return cmd
}

func newMCPRevoke() *cobra.Command {
	return serverCommand("revoke", "End a server's grants", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		return showStatus(ctx, m, s, m.Revoke(s))
	})
}

func newMCPTools() *cobra.Command {
	return serverCommand("tools", "Start a server and list its tools", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		tools, err := m.Try(ctx, s, mcp.Front{Notify: warn})
		return sayIf(err, plain.Text(s.ListTools(tools)))
	})
}

func newMCPApprove() *cobra.Command {
	var yes bool
	cmd := serverCommand("approve", "Review and approve a change in a server's script or tools", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		var refused error
		tools, err := m.Try(ctx, s, mcp.Front{Notify: warn, Ask: func(ctx context.Context, q event.Question) event.Answer {
			if q.Topic == event.TopicHost {
				return event.Answer{} // that is for poly mcp grant
			}
			fmt.Println(plain.Exact(q.Detail))
			switch {
			case yes:
			case !isTerminal(os.Stdin):
				refused = usageError(errors.New("nothing was approved; run this in a terminal, or add --yes"))
			case !confirm(ctx, q.Title):
				refused = errors.New("nothing was approved")
			}
			if refused != nil {
				return event.Answer{}
			}
			return event.Answer{Choice: event.Once}
		}})
		return sayIf(cmp.Or(refused, err), plain.Text(s.ListTools(tools)))
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking")
	return cmd
}
