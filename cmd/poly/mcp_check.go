package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/mcp"
	"polycode/internal/plain"
	"polycode/internal/version"
	"polycode/internal/workspace"
	"polycode/mcpconfig"
)

type checkedFile struct {
	File string `json:"file"`
	mcpconfig.Report
}

func newMCPCheck() *cobra.Command {
	var policy, format string
	var offline bool
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Validate MCP configs",
		Long:  "Validate MCP configs: the named files (- is standard input), or else the ones that poly would load here.\nExits with 0 if there is no error, 1 if there is, and 2 on a usage error.",
		RunE: func(cmd *cobra.Command, files []string) error {
			chosen, err := mcpconfig.ParsePolicy(policy)
			if err = errors.Join(err, config.OneOf("format", format, "text", "json", "sarif")); err != nil {
				return usageError(err)
			}
			a, err := app.OpenUser()
			if err != nil {
				return err
			}
			defer a.Close()
			if len(files) == 0 {
				if files = configuredFiles(a); len(files) == 0 {
					return usageError(errors.New("there is no .mcp.json or mcp.json to check; name a file"))
				}
			}
			options := a.MCPOptions(chosen)
			options.Offline = offline
			var checked []checkedFile
			var unread error
			for _, file := range files {
				if data, err := readConfig(file); err != nil {
					unread = errors.Join(unread, err)
				} else {
					checked = append(checked, checkedFile{file, mcpconfig.Check(cmd.Context(), data, options)})
				}
			}
			printChecked(checked, format)
			if unread != nil {
				return usageError(unread)
			} else if slices.ContainsFunc(checked, func(f checkedFile) bool { return !f.OK }) {
				return exitError{code: exitFailed}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&policy, "policy", "local", "the `policy`: local or strict")
	cmd.Flags().StringVar(&format, "format", "text", "the `format`: text, json or sarif")
	cmd.Flags().BoolVar(&offline, "offline", false, "skip name resolution")
	return cmd
}

func readConfig(file string) ([]byte, error) {
	if file == "-" {
		return io.ReadAll(io.LimitReader(os.Stdin, mcpconfig.MaxLocalSize+1))
	}
	return mcp.ReadConfig(file)
}

func configuredFiles(a *app.App) []string {
	files := []string{filepath.Join(a.Dirs.Config, mcp.UserFile)}
	here, _ := os.Getwd()
	if root, err := workspace.FindRoot("."); err == nil {
		if root, err = filepath.Rel(here, root); err == nil {
			files = append(files, filepath.Join(root, mcp.SharedFile), filepath.Join(root, mcp.PrivateFile))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || !info.Mode().IsRegular()
	})
}

func printChecked(checked []checkedFile, format string) {
	if format == "sarif" {
		data, _ := json.Marshal(sarifOf(checked)) // plain data
		fmt.Println(plain.JSON(data))
		return
	}
	for _, file := range checked {
		if format == "json" {
			data, _ := json.Marshal(file)
			fmt.Println(plain.JSON(data))
			continue
		}
		count := map[mcpconfig.Severity]int{}
		for _, f := range file.Findings {
			count[f.Severity]++
			fmt.Println(plain.Exact(fmt.Sprintf("%s:%d:%d: %s: %s [%s]", file.File, f.Line, f.Column, f.Severity, findingText(f), f.Rule)))
		}
		fmt.Println(plain.Exact(fmt.Sprintf("%s: %d server(s), %d error(s), %d warning(s)", file.File, len(file.Servers), count[mcpconfig.Error], count[mcpconfig.Warning])))
	}
}

func findingText(f mcpconfig.Finding) string {
	if f.Server == "" {
		return f.Message
	}
	return fmt.Sprintf("server %q: %s", f.Server, f.Message)
}

// The part of SARIF 2.1.0 that code scanning services read.
type (
	sarifLog struct {
		Schema  string      `json:"$schema"`
		Version string      `json:"version"`
		Runs    [1]sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string             `json:"ruleId"`
		Level   mcpconfig.Severity `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations [1]struct {
			Physical struct {
				Artifact struct {
					URI string `json:"uri"`
				} `json:"artifactLocation"`
				Region struct {
					Line   int `json:"startLine"`
					Column int `json:"startColumn"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
	}
)

func sarifOf(checked []checkedFile) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "polycode", version.String(), []sarifRule{}
	for _, file := range checked {
		uri := url.URL{Path: filepath.ToSlash(file.File)}
		if filepath.IsAbs(file.File) {
			uri.Scheme, uri.Path = "file", path.Join("/", uri.Path)
		}
		for _, f := range file.Findings {
			if !slices.Contains(driver.Rules, sarifRule{f.Rule}) {
				driver.Rules = append(driver.Rules, sarifRule{f.Rule})
			}
			result := sarifResult{RuleID: f.Rule, Level: f.Severity}
			place := &result.Locations[0].Physical
			result.Message.Text, place.Artifact.URI, place.Region.Line, place.Region.Column = findingText(f), uri.String(), f.Line, f.Column
			run.Results = append(run.Results, result)
		}
	}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", [1]sarifRun{run}}
}
