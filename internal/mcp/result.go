package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/tool"
)

// maxImages is how many of one result's images are passed on.
const maxImages = 8

// render turns a result into text and images. It names what it has to leave out.
func render(r *sdk.CallToolResult) tool.Result {
	out := tool.Result{IsError: r.IsError}
	var parts []string
	binary := func(data []byte, claimed string) {
		reason := fmt.Sprintf("a result can hold %d images", maxImages)
		if len(out.Images) < maxImages {
			image, err := tool.LoadImage(bytes.NewReader(data), int64(len(data)))
			if err == nil {
				out.Images, parts = append(out.Images, image), append(parts, "[image attached]")
				return
			}
			reason = err.Error()
		}
		parts = append(parts, fmt.Sprintf("[%d bytes of %.80s left out: %s]", len(data), claimed, reason))
	}
	hasText := false
	for _, content := range r.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts, hasText = append(parts, c.Text), true
		case *sdk.ImageContent:
			binary(c.Data, c.MIMEType)
		case *sdk.AudioContent:
			binary(c.Data, c.MIMEType)
		case *sdk.ResourceLink:
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("[resource %s] %s %s", c.URI, c.Name, c.Description)))
		case *sdk.EmbeddedResource:
			if c.Resource == nil {
				continue
			}
			parts = append(parts, strings.TrimSpace("[resource "+c.Resource.URI+"]\n"+c.Resource.Text))
			if len(c.Resource.Blob) > 0 {
				binary(c.Resource.Blob, c.Resource.MIMEType)
			}
		}
	}
	if r.StructuredContent != nil && !hasText && len(out.Images) == 0 {
		data, _ := json.Marshal(r.StructuredContent) // it came from JSON
		parts = append(parts, string(data))
	}
	if out.Text = strings.Join(parts, "\n"); out.Text == "" {
		out.Text = "[no output]"
	}
	return out
}
