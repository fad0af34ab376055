package tool

import (
	"errors"
	"image"
	"io"

	"polycode/internal/llm"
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
