package tool

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"
)

func TestOnlyAnOptionalChunkMayBeDamaged(t *testing.T) {
	var buffer bytes.Buffer
	_ = png.Encode(&buffer, image.NewGray(image.Rect(0, 0, 2, 2)))
	const afterHeader = 33
	clean := buffer.Bytes()
	profiled := slices.Concat(clean[:afterHeader], []byte("\x00\x00\x00\x02iCCPxx\x00\x00\x00\x00"), clean[afterHeader:])
	if got, err := LoadImage(bytes.NewReader(profiled), int64(len(profiled))); err != nil || !bytes.Equal(got.Data, clean) {
		t.Errorf("a damaged profile: %v", err)
	}
	clean[afterHeader+10]++
	if _, err := LoadImage(bytes.NewReader(clean), int64(len(clean))); err == nil {
		t.Error("damaged pixels were taken")
	}
}
