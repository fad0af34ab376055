package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/mcp"
	"polycode/internal/plain"
	"polycode/internal/sandbox"
	"polycode/mcpconfig"
)

func newMCPLogin() *cobra.Command {
	var o mcp.LoginOptions
	var noBrowser bool
	cmd := serverCommand("login", "Log in to a server with OAuth", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		o.ClientSecret = os.Getenv("POLYCODE_MCP_CLIENT_SECRET")
		o.Visit = func(address string) {
			fmt.Println("Open this page to log in:\n" + plain.Exact(address))
			if !noBrowser {
				go openBrowser(ctx, m.Root, address)
			}
		}
		return sayIf(m.Login(ctx, s, o), "Logged in. The tokens are in the key store.")
	})
	flags := cmd.Flags()
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the page's address")
	flags.StringVar(&o.ClientID, "client-id", "", "the `ID` of a client that you registered; its secret goes in POLYCODE_MCP_CLIENT_SECRET")
	flags.StringVar(&o.MetadataURL, "client-metadata-url", "", "the `URL` of a client ID metadata document")
	flags.IntVar(&o.Port, "callback-port", 0, "the `port` of http://127.0.0.1:PORT/callback; any free one by default")
	return cmd
}

// openBrowser says nothing if it fails, as the address is on the screen.
func openBrowser(ctx context.Context, project, address string) {
	opener := []string{"xdg-open"}
	switch runtime.GOOS {
	case "darwin":
		opener = []string{"open"}
	case "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	home, _ := os.UserHomeDir()
	command := sandbox.Command{Argv: append(opener, address), Dir: home}
	_, _ = sandbox.RunOnHost(context.WithoutCancel(ctx), sandbox.HostCommand{Command: command, Project: project})
}

func newMCPLogout() *cobra.Command {
	return serverCommand("logout", "Forget a server's OAuth tokens", func(ctx context.Context, m *mcp.Manager, s *mcp.Server) error {
		return sayIf(m.Logout(ctx, s), "Logged out.")
	})
}

func newMCPSecret() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use: "secret VARIABLE", Short: "Store the value of ${VARIABLE} in the keychain, from the terminal or a pipe", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if !slices.Equal(mcpconfig.Server{Command: "${" + name + "}"}.Variables(), args) {
				return usageError(errors.New("give the variable's name alone, in letters, digits and _; its value is asked for"))
			}
			a, err := app.OpenUser()
			if err != nil {
				return err
			}
			defer a.Close()
			if remove {
				return sayIf(a.Keys.Remove(cmd.Context(), mcp.SecretKey(name)), "Removed "+name+".")
			}
			value, err := readKey(cmd.Context(), name)
			if err != nil {
				return err
			}
			where, err := a.Keys.Set(cmd.Context(), mcp.SecretKey(name), value)
			return sayIf(err, "Stored "+name+" in "+plain.Text(where)+".")
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the stored value")
	return cmd
}
