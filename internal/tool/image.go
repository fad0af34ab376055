package tool

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that providers take
	_ "image/jpeg"
	_ "image/png"
	"io"

	_ "golang.org/x/image/webp"

	"polycode/internal/llm"
)

const (
	// The strictest provider's limits: 5 MiB in base64, and pixels a side.
	maxImageBytes = 5 << 20 / 4 * 3
	maxImageSide  = 8000
)

// LoadImage checks a picture as the read tool does.
func LoadImage(file io.ReaderAt, size int64) (llm.Image, error) {
	config, format, err := image.DecodeConfig(io.NewSectionReader(file, 0, size))
	if err != nil {
		return llm.Image{}, errors.New("it is not a PNG, JPEG, GIF or WebP image")
	}
	result, err := picture(io.NewSectionReader(file, 0, size), config, format)
	if err != nil {
		return llm.Image{}, err
	}
	return result.Images[0], nil
}

func picture(file *io.SectionReader, config image.Config, format string) (Result, error) {
	about := fmt.Sprintf("%s image, %dx%d, %d bytes", format, config.Width, config.Height, file.Size())
	if file.Size() > maxImageBytes || max(config.Width, config.Height) > maxImageSide {
		return Result{}, fmt.Errorf("%s; the limits are %d bytes and %d pixels a side, so read a smaller copy", about, maxImageBytes, maxImageSide)
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return Result{}, err
	}
	// A provider would refuse a damaged image in every later request.
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return Result{}, fmt.Errorf("%s, which cannot be decoded (%w); save it again as PNG", about, err)
	}
	return Result{Text: about, Images: []llm.Image{{MediaType: "image/" + format, Data: data}}}, nil
}
