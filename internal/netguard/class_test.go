package netguard

import (
	"net/netip"
	"strings"
	"testing"
)

func TestClassify(t *testing.T) {
	for want, addrs := range map[Class]string{
		Public: "8.8.8.8 9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 169.253.0.1 223.255.255.255 " +
			"2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1 2606:4700::5efe:808:808",
		Loopback:    "127.0.0.1 127.255.0.9 ::1 ::1%lo ::ffff:127.0.0.1 ::127.0.0.1 ::ffff:0:7f00:1 64:ff9b::7f00:1 2002:7f00:1::",
		Private:     "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 fc00::1 fd12::1 fec0::1 ::ffff:10.0.0.1 2002:c0a8:101::1 2606:4700::5efe:a00:1",
		LinkLocal:   "169.254.0.1 fe80::1 fe80::1%eth0",
		CGNAT:       "100.64.0.0 100.127.255.255 64:ff9b::6440:1",
		Metadata:    "169.254.169.254 100.100.100.200 168.63.129.16 fd00:ec2::254 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe::",
		Unspecified: "0.0.0.0 0.1.2.3 ::",
		Multicast:   "224.0.0.1 ff02::1",
		Reserved:    "255.255.255.255 240.0.0.1 198.18.0.1 192.0.2.1 2001:db8::1 2001:0:808:808::1 64:ff9b:1::808:808 100::1",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			if got := Classify(netip.MustParseAddr(addr)); got != want {
				t.Errorf("%s is %v, want %v", addr, got, want)
			}
		}
	}
	if Classify(netip.Addr{}).Public() || Class(0).Public() {
		t.Error("a zero value is public")
	}
}

func TestCanonical(t *testing.T) {
	for want, spellings := range map[string]string{
		"127.0.0.1":             "127.0.0.1 127.0.0.1. 2130706433 0x7f000001 0X7F.1 017700000001 0177.0.0.01 127.1 127.0.1 127.0x.0.1 [::ffff:7f00:1] １２７。０。０。１",
		"::1":                   "[::1] 0:0:0:0:0:0:0:1 ::1%lo",
		"example.com":           "example.com EXAMPLE.Com.",
		"xn--bcher-kva.example": "bücher.example",
		"_a.r3---sn.example":    "_a.r3---sn.example",
		"":                      ". a..b a/b a@b a:80 256.0.0.1 4294967297 1.2.3.4.5 08.0.0.1 0x100000001 *.a.com a\x1b.com " + strings.Repeat("a", 64) + ".com",
	} {
		for host := range strings.FieldsSeq(spellings) {
			if got, err := Canonical(host); got != want || (err != nil) != (want == "") {
				t.Errorf("Canonical(%q) = %q, %v; want %q", host, got, err, want)
			}
		}
	}
}

func FuzzCanonical(f *testing.F) {
	for _, seed := range []string{"", "0x7f.1", "Bücher.example.", "[::ffff:1.2.3.4]", "xn--a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, host string) {
		once, err := Canonical(host)
		if err != nil {
			return
		}
		if twice, err := Canonical(once); err == nil && twice != once {
			t.Errorf("%q became %q, then %q", host, once, twice)
		}
	})
}
