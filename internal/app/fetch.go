package app

import (
	"context"

	"polycode/internal/tool"
	"polycode/internal/web"
)

func init() { integrations = append(integrations, withFetch) }

func withFetch(c *Conversation) {
	c.toolSources = append(c.toolSources, func(context.Context) []tool.Tool {
		return []tool.Tool{tool.Fetch(web.Client{}, c.app.Redactor)}
	})
}
