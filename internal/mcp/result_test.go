package mcp

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestImagesAreShrunkAndDamagedOnesLeftOut(t *testing.T) {
	var tall bytes.Buffer
	if err := png.Encode(&tall, image.NewGray(image.Rect(0, 0, 20, 9000))); err != nil {
		t.Fatal(err)
	}
	r := render(&sdk.CallToolResult{Content: []sdk.Content{
		&sdk.ImageContent{Data: tall.Bytes()}, &sdk.ImageContent{Data: tall.Bytes()[:tall.Len()/2], MIMEType: "image/png"},
	}})
	if len(r.Images) != 1 || !strings.Contains(r.Text, "cannot be decoded") {
		t.Fatalf("%d images: %s", len(r.Images), r.Text)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(r.Images[0].Data)); err != nil || size.Height > 2000 {
		t.Errorf("%+v, %v", size, err)
	}
}
