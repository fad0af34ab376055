//go:build !amd64

package search

func (p *probe) skip(b []byte, places int) int { return p.skipWords(b, places) }
