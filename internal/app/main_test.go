package app

import (
	"testing"

	"polycode/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	m.Run()
}
