package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/mcp"
	"polycode/internal/plain"
	"polycode/mcpconfig"
)

// keepingTrust runs the user's own change to a file. A project's file that was
// trusted, or is new, is trusted afterwards.
func keepingTrust(a *app.App, file string, change func() error) error {
	_, trusted := a.Project().Trusted(file)
	trusted = trusted || a.Project().Content(file) == nil
	if err := change(); err != nil || !trusted || file == a.MCP().UserPath() {
		return err
	}
	return a.TrustFile(file, a.Project().Content(file))
}

func newMCPAdd() *cobra.Command {
	var project bool
	var transport string
	var env, headers []string
	cmd := &cobra.Command{
		Use:   "add NAME {URL | -- COMMAND [ARG...]}",
		Short: "Add a server to your own mcp.json, or to the project's",
		Example: `  poly mcp add docs -- npx -y @upstash/context7-mcp
  poly mcp add tracker https://mcp.example.com/mcp --header 'Authorization: Bearer ${TRACKER_TOKEN}'`,
		Args: cobra.MinimumNArgs(2),
		RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			ctx := cmd.Context()
			server, err := serverOf(args, mcpconfig.Transport(transport), env, headers)
			if err != nil {
				return usageError(err)
			}
			m, file := a.MCP(), mcp.SharedFile
			if !project {
				file = m.UserPath()
			}
			var stored []string
			err = keepingTrust(a, file, func() (err error) {
				stored, err = m.Add(ctx, file, server)
				return err
			})
			if err != nil {
				return err
			}
			for _, name := range stored {
				fmt.Printf("The secret is in the key store, and the file says ${%s}.\n", name)
			}
			added, err := m.Find(ctx, server.Name)
			if err != nil {
				return err
			}
			return showStatus(ctx, m, added, nil)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&project, "project", false, "write the project's .mcp.json")
	flags.StringVarP(&transport, "transport", "t", "", "the `type`: stdio, http or sse")
	flags.StringArrayVarP(&env, "env", "e", nil, "a variable for the command, as `NAME=value`")
	flags.StringArrayVarP(&headers, "header", "H", nil, "a header for the url, as `'Name: value'`")
	return cmd
}

func serverOf(args []string, transport mcpconfig.Transport, env, headers []string) (mcpconfig.Server, error) {
	var malformed error
	table := func(pairs []string, separator, form string) map[string]string {
		m := map[string]string{}
		for _, pair := range pairs {
			name, value, ok := strings.Cut(pair, separator)
			if m[name] = strings.TrimLeft(value, " "); !ok {
				malformed = errors.New("write " + form)
			}
		}
		return m
	}
	s := mcpconfig.Server{Name: args[0], Transport: transport, Env: table(env, "=", "--env NAME=value"), Headers: table(headers, ":", "--header 'Name: value'")}
	switch remote := strings.Contains(args[1], "://"); {
	case remote && (len(args) > 2 || len(env) > 0):
		return s, errors.New("a url takes no arguments or --env; use --header")
	case remote:
		if s.URL = args[1]; transport == "" && !strings.HasSuffix(s.URL, "/sse") {
			s.Transport = mcpconfig.HTTP
		} else if transport == "" {
			s.Transport = mcpconfig.SSE
		}
	case len(headers) > 0:
		return s, errors.New("a command takes no --header; use --env")
	default:
		s.Command, s.Args = args[1], args[2:]
	}
	return s, malformed
}

func newMCPRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove a server from its file, with its grants", Args: cobra.ExactArgs(1),
		RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			ctx := cmd.Context()
			server, err := a.MCP().Find(ctx, args[0])
			if err != nil {
				return usageError(err)
			}
			err = keepingTrust(a, server.Source, func() error { return a.MCP().Remove(ctx, server) })
			return sayIf(err, plain.Text(fmt.Sprintf("Removed %s from %s.", server.Label, server.Source)))
		}),
	}
}

func newMCPImport() *cobra.Command {
	return &cobra.Command{
		Use: "import [claude | cursor | vscode | FILE]", Short: "Copy servers from another client's config", Args: cobra.MaximumNArgs(1),
		RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			ctx := cmd.Context()
			lines, err := a.MCP().Import(ctx, strings.Join(args, ""))
			if len(lines) == 0 {
				return cmp.Or(err, errors.New("no servers were found; name the file that holds them"))
			}
			fmt.Println(plain.Text(strings.Join(lines, "\n") + "\n\n" + mcp.List(a.MCPServers(ctx))))
			return err
		}),
	}
}
