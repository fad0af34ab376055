package tool

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	_ "image/gif" // the formats that providers take
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"polycode/internal/llm"
)

const (
	maxImageBytes  = 32 << 20
	maxImagePixels = 64_000_000
	// The strictest provider's limits: 5 MiB in base64, and pixels a side once a request has many images.
	sentImageBytes = 5 << 20 / 4 * 3
	sentImageSide  = 2000
)

// LoadImage checks a picture, and shrinks a large one, as the read tool does.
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
	if file.Size() > maxImageBytes || int64(config.Width)*int64(config.Height) > maxImagePixels {
		return Result{}, fmt.Errorf("%s; the limits are %d MiB and %d megapixels, so use a smaller copy", about, maxImageBytes>>20, maxImagePixels/1_000_000)
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return Result{}, err
	}
	if format == "png" {
		data = withoutDamagedExtras(data)
	}
	// A provider would refuse a damaged image in every later request.
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Result{}, fmt.Errorf("%s, which cannot be decoded (%w); save it again as PNG", about, err)
	}
	if len(data) > sentImageBytes || max(config.Width, config.Height) > sentImageSide {
		decoded = shrink(decoded)
		about += fmt.Sprintf(", shown at %dx%d", decoded.Bounds().Dx(), decoded.Bounds().Dy())
		if data, format, err = encode(decoded, format); err != nil {
			return Result{}, err
		}
	}
	return Result{Text: about, Images: []llm.Image{{MediaType: "image/" + format, Data: data}}}, nil
}

// withoutDamagedExtras drops a PNG's optional chunks that fail their checksum,
// such as a colour profile. Viewers pass over them; Go's decoder does not.
func withoutDamagedExtras(data []byte) []byte {
	const signature, framing, optional = 8, 12, 0x20
	kept, rest := data[:signature], data[signature:]
	for len(rest) >= framing && int64(binary.BigEndian.Uint32(rest)) <= int64(len(rest)-framing) {
		end := int(binary.BigEndian.Uint32(rest)) + framing
		if rest[4]&optional == 0 || crc32.ChecksumIEEE(rest[4:end-4]) == binary.BigEndian.Uint32(rest[end-4:]) {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return kept
}

// shrink halves at most in one step, so that every pixel counts and text stays legible.
func shrink(from image.Image) image.Image {
	size := from.Bounds().Size()
	side := max(size.X, size.Y)
	if side <= sentImageSide {
		return from
	}
	next := max(side/2, sentImageSide)
	to := image.NewRGBA(image.Rect(0, 0, max(size.X*next/side, 1), max(size.Y*next/side, 1)))
	draw.ApproxBiLinear.Scale(to, to.Rect, from, from.Bounds(), draw.Src, nil)
	return shrink(to)
}

// encode keeps all but a photograph lossless, if that fits.
func encode(picture image.Image, was string) (data []byte, format string, err error) {
	var out bytes.Buffer
	if was != "jpeg" {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= sentImageBytes {
			return out.Bytes(), "png", err
		}
		out.Reset()
	}
	err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: 80}) // at which even noise fits
	return out.Bytes(), "jpeg", err
}
