package search

import "golang.org/x/sys/cpu"

func (p *probe) skip(b []byte, places int) int {
	if cpu.X86.HasAVX2 && places >= 32 {
		return skipAVX2(p, &b[0], places)
	}
	return p.skipWords(b, places)
}

// skipAVX2 is skipWords for 32 places at a time.
//
//go:noescape
func skipAVX2(p *probe, b *byte, places int) int
