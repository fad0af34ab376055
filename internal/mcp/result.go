package mcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/llm"
	"polycode/internal/tool"
)

// What providers take of one result's images.
const (
	maxImages    = 8
	maxImageSize = 3750 << 10
)

// render turns a result into text and images. It names what it has to leave out.
func render(r *sdk.CallToolResult) tool.Result {
	out := tool.Result{IsError: r.IsError}
	var parts []string
	binary := func(data []byte, claimed string) {
		// A provider would refuse the whole history for an image that is not what it claims.
		kind := http.DetectContentType(data)
		if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) && len(data) <= maxImageSize && len(out.Images) < maxImages {
			out.Images = append(out.Images, llm.Image{MediaType: kind, Data: data})
			parts = append(parts, "[image attached]")
		} else {
			parts = append(parts, fmt.Sprintf("[%d bytes of %.80s left out]", len(data), claimed))
		}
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
