package web

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"polycode/internal/netguard"
	"polycode/internal/polytest"
)

func pretend(t *testing.T, handler http.HandlerFunc) (Client, *polytest.Internet) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	at := server.Listener.Addr().String()
	internet := &polytest.Internet{
		Names:   map[string][]string{"good.example": {"9.0.0.1"}, "inner.example": {"10.0.0.1"}},
		Servers: map[string]string{"9.0.0.1:80": at, "10.0.0.1:80": at},
	}
	return Client{netguard.Guard{Resolver: internet, Dialer: internet, Proxy: netguard.NoProxy}}, internet
}

func fetch(ctx context.Context, c Client, address string) (Page, error) {
	target, err := c.Parse(address)
	if err != nil {
		return Page{}, err
	}
	return c.Get(ctx, target)
}

func TestParseLooksNothingUp(t *testing.T) {
	c, internet := pretend(t, nil)
	for _, address := range []string{
		"", "good.example", "file:///etc/passwd", "ftp://good.example", "http:good.example", "http://me@good.example", "http://good.example\\@a/",
		"http://localhost", "http://a.localhost.", "http://0x7f.1", "http://[::1]:80", "http://10.0.0.1", "http://169.254.169.254",
		"http://good.example/\r\nX: y", "http://good.example/" + strings.Repeat("a", MaxURL),
	} {
		if target, err := c.Parse(address); err == nil {
			t.Errorf("%q passed as %v", address, target)
		}
	}
	for address, want := range map[string]string{
		" HTTPS://Good.Example./a b?q=c d#e": "https://good.example/a%20b?q=c%20d", "http://bücher.example:8080": "http://xn--bcher-kva.example:8080",
		"http://[2600::1]/": "http://[2600::1]/",
	} {
		if target, err := c.Parse(address); err != nil || target.String() != want {
			t.Errorf("%q: got %v, %v", address, target, err)
		}
	}
	if len(internet.Lookups()) > 0 {
		t.Errorf("looked up %q", internet.Lookups())
	}
}

func TestNoPrivateAddressIsDialled(t *testing.T) {
	c, internet := pretend(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "//inner.example/admin", http.StatusMovedPermanently)
	})
	page, err := fetch(t.Context(), c, "http://good.example")
	if err != nil || page.Redirect != "http://inner.example/admin" {
		t.Fatalf("got %+v, %v", page, err)
	}
	_, err = fetch(t.Context(), c, page.Redirect)
	if _, refused := errors.AsType[*netguard.Refused](err); !refused || fmt.Sprint(internet.Dials()) != "[9.0.0.1:80]" {
		t.Errorf("got %v after dialling %q", err, internet.Dials())
	}
}

func TestSizeAndTimeAreBounded(t *testing.T) {
	c, _ := pretend(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		for endless, block := gzip.NewWriter(w), []byte(strings.Repeat("a", 1<<20)); r.Context().Err() == nil; _ = endless.Flush() {
			_, _ = endless.Write(block)
		}
	})
	page, err := fetch(t.Context(), c, "http://good.example/endless")
	if err != nil || len(page.Text) > MaxBody+100 || !strings.HasSuffix(page.Text, "were fetched.]") {
		t.Errorf("%d bytes, %v", len(page.Text), err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = fetch(ctx, c, "http://good.example/slow")
	polytest.Contains(t, fmt.Sprint(err), "no whole page")
}

func TestReadable(t *testing.T) {
	base, _ := url.Parse("https://good.example/doc/page?x=1")
	ascii := strings.Repeat("a", 2000)
	for _, c := range []struct{ kind, body, want string }{
		{"text/html", `<title>A  b</title><header>Site</header><main><h2>T</h2><a href="../x">l</a> a_b <img alt=i src="data:image/png;base64,AAAA"></main>`,
			"Title: A b\n\n## T\n\n[l](https://good.example/x) a_b"},
		{"text/html", "<pre><code class=language-go>a &lt; b\n\tc</code></pre><p>List&lt;T&gt; &amp; <code>&lt;b&gt;</code>", "```go\na < b\n\tc\n```\n\nList<T> & `<b>`"},
		{"text/html", "<table><tr><th>a<th>b<tr><td><p>1</p><p>x</p><td>2</table>", "| a | b |\n|---|---|\n| 1 x | 2 |"},
		{"text/html", "<p><B>a</B> <em class=x>b</em><br><span>c</span>", "**a** *b*  \nc"},
		{"text/html", strings.Repeat("<x></x>", maxTags/2) + "<p>late", "\n\n[The page was cut after 300000 tags.]"},
		{"text/html; charset=iso-8859-1", "<p>caf\xe9", "café"},
		{"text/html", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b</p>", "日本"},
		{"", "\xef\xbb\xbf<p>café", "<p>café"},
		{"text/plain", ascii + " café\n", ascii + " café\n"},
		{"text/plain", "\xff\xfeh\x00i\x00", "hi"},
		{"application/json", `{"a":"<b>é</b>"}`, `{"a":"<b>é</b>"}`},
	} {
		if got, err := readable(t.Context(), []byte(c.body), c.kind, base); got != c.want || err != nil {
			t.Errorf("%q:\ngot  %q, %v\nwant %q", c.body, got, err, c.want)
		}
	}
	for _, body := range []string{"%PDF-1.7\n", "\x89PNG\r\n\x1a\n\x00\x00"} {
		_, err := readable(t.Context(), []byte(body), "", base)
		polytest.Contains(t, fmt.Sprint(err), "not text")
	}
}

func swellingPages(n int) map[string]string {
	repeat := strings.Repeat
	var unclosed string
	for i := range 400 {
		unclosed += fmt.Sprintf("<b id=%d><a href=%[1]d>", i)
	}
	return map[string]string{
		"unclosed": "<p>" + unclosed + repeat("<p>a", n), "unclosed link": "<p><a href=" + repeat("a", n) + ">" + repeat("<p>a", n),
		"quotes": repeat("<blockquote>", 400) + repeat("a<br>", n), "lists": repeat("<ol start=1000000000><li>", 200) + repeat("a<br>", n),
		"span":   "<table><tr><td colspan=100000 rowspan=100000>a</table>",
		"ragged": "<table><tr>" + repeat("<td>a", n) + repeat("<tr><td>a", n), "links": repeat("<a href=a>a</a> ", n),
		"bold": repeat("<b><i>", 200) + repeat("a<br>", n), "fence": "<pre>" + repeat("`", n), "flat": repeat("<p>a <em>b</em>", n),
		"link over lines": "<a href=" + repeat("a", n) + ">" + repeat("<p>a", n),
	}
}

func TestASmallPageCannotSwell(t *testing.T) {
	base, _ := url.Parse("https://good.example/" + strings.Repeat("a", 5000) + "/")
	for name, page := range swellingPages(2000) {
		if text, err := convert([]byte(page), base); err != nil || len(text) > 50*len(page) {
			t.Errorf("%s: %d bytes from %d, %v", name, len(text), len(page), err)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	for name, page := range swellingPages(20_000) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = convert([]byte(page), &url.URL{})
			}
		})
	}
}
