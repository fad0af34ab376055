package wire

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// NewTransport returns a connection pool for models. It obeys HTTPS_PROXY and the system's CAs.
func NewTransport() *http.Transport {
	dialer := net.Dialer{Timeout: 30 * time.Second}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return vectorConn{conn}, nil
		},
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		TLSHandshakeTimeout: 30 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: 256,
		DisableCompression:  true,
	}
}

// vectorConn sends the pieces of a plain HTTP body with writev, where net/http
// would copy them through a 32 KiB buffer.
type vectorConn struct{ net.Conn }

func (c vectorConn) ReadFrom(r io.Reader) (int64, error) {
	if limited, ok := r.(*io.LimitedReader); ok {
		if pieces, ok := limited.R.(*net.Buffers); ok { // the limit is their length
			return pieces.WriteTo(c.Conn)
		}
	}
	return io.Copy(c.Conn, r)
}
