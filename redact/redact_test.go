package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Every secret in these tests is put together at run time, so that no scanner
// finds one in the repository.

const (
	base36 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	base62 = base36 + "abcdefghijklmnopqrstuvwxyz"
)

func noise(seed uint64, alphabet string, n int) string {
	rng := rand.New(rand.NewPCG(seed, 1))
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(b)
}

func randomBytes(seed uint64, n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(b)
	return b
}

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func wrap(s string, width int, sep string) string {
	var lines []string
	for ; len(s) > width; s = s[width:] {
		lines = append(lines, s[:width])
	}
	return strings.Join(append(lines, s), sep)
}

func armor(label string, seed uint64, size int) string {
	if label == "OPENSSH PRIVATE KEY" {
		return "-----BEGIN " + label + "-----\n" + wrap(b64(string(randomBytes(seed, size))), 70, "\n") + "\n-----END " + label + "-----\n"
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: randomBytes(seed, size)}))
}

func tokens(seed uint64) map[string]string {
	n := func(length int) string { return noise(seed, base62, length) }
	segment := func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) }
	return map[string]string{
		"openai":       "sk-" + n(48),
		"project":      "sk-" + "proj-" + noise(seed, base62+"_-", 156),
		"deepseek":     "sk-" + noise(seed, "0123456789abcdef", 32),
		"anthropic":    "sk-" + "ant-api03-" + noise(seed, base62+"_-", 95),
		"xai":          "xai-" + n(80),
		"google":       "AI" + "za" + noise(seed, base62+"_-", 35),
		"github":       "ghp" + "_" + n(36),
		"github app":   "ghs" + "_" + n(36),
		"github fine":  "github" + "_pat_" + n(22) + "_" + n(59),
		"gitlab":       "glpat" + "-" + n(20),
		"aws":          "AK" + "IA" + noise(seed, base36, 16),
		"aws session":  "AS" + "IA" + noise(seed, base36, 16),
		"slack bot":    "xox" + "b-1234567890-1234567890123-" + n(24),
		"slack app":    "xapp" + "-1-A0123456789-" + n(40),
		"stripe":       "sk_" + "live_" + n(24),
		"npm":          "npm" + "_" + n(36),
		"groq":         "gsk" + "_" + n(52),
		"hugging face": "hf" + "_" + n(34),
		"jwt":          segment(`{"alg":"HS256"}`) + "." + segment(`{"sub":"1"}`) + "." + n(43),
	}
}

var placeholders = regexp.MustCompile(`\[REDACTED:[a-z-]+#[0-9a-f]{8}\]`)

// masked shows each placeholder as █, and checks what holds for every input.
func masked(t testing.TB, r *Redactor, in string) string {
	t.Helper()
	out := r.String(in)
	if again := r.String(out); again != out {
		t.Errorf("not idempotent:\n%q\n%q", out, again)
	}
	checkLaws(t, r, in, 1, 7)
	return placeholders.ReplaceAllString(out, "█")
}

// checkLaws checks that lines are kept, that Restore undoes String, and that a
// stream in writes of each given size equals String.
func checkLaws(t testing.TB, r *Redactor, in string, sizes ...int) {
	t.Helper()
	out := r.String(in)
	if strings.Count(out, "\n") != strings.Count(in, "\n") {
		t.Errorf("the number of lines changed:\n%q\n%q", in, out)
	}
	if back, err := r.Restore(out, []byte(in)); err != nil || back != in && !strings.Contains(in, placeholderOpen) {
		t.Errorf("Restore(%q) = %q, %v", out, back, err)
	}
	for _, size := range sizes {
		if got := streamed(r, in, func() int { return size }); got != out {
			t.Errorf("%q in writes of %d:\n got %q\nwant %q", in, size, got, out)
		}
	}
}

func streamed(r *Redactor, in string, size func() int) string {
	var out bytes.Buffer
	w := r.Writer(&out)
	for in != "" {
		n := min(size(), len(in))
		_, _ = w.Write([]byte(in[:n]))
		in = in[n:]
	}
	_ = w.Close()
	return out.String()
}

func TestTokens(t *testing.T) {
	r := New(nil)
	for name, token := range tokens(1) {
		for _, around := range []string{"@", "use @ here", `{"k":"@"}`, `a\n@\n`, "(@).", "x=@&y=1", "a%3D@ ", "\x1b[1;31m@\x1b[m", "12\t@\r\n", "é@é"} {
			if got, want := masked(t, r, strings.ReplaceAll(around, "@", token)), strings.ReplaceAll(around, "@", "█"); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	for seed := range uint64(2000) {
		for name, token := range tokens(seed) {
			if m := r.Find([]byte(token)); len(m) != 1 || m[0].End-m[0].Start != len(token) {
				t.Fatalf("%s: %s gives %v", name, token, m)
			}
		}
	}
}

// contexts pairs a text, where § marks the secret, with secrets to put there.
func contexts() map[string][]string {
	generated := []string{noise(1, base62, 32), noise(2, "0123456789abcdef", 32), b64(string(randomBytes(3, 30)))}
	chosen := append([]string{"hunter" + "2hunter2", "s3cr3t" + "-Pa55"}, generated...)
	passwords := append([]string{"hunt" + "er2", "p@ss" + "!w0rd", "Tr0ub" + "4dor#3"}, chosen...)
	return map[string][]string{
		"MY_API_KEY=§\n":                       append([]string{"supersecret" + "value", "abcdefgh" + "ijklmnop"}, chosen...),
		"export STRIPE_SECRET='§'":             chosen,
		"DB_PASSWORD=§\r\n":                    append([]string{"sword" + "fish", "a1&b" + "2(c3;d4"}, passwords...),
		"PGPASSWORD=§ psql":                    passwords,
		"SESSION_KEY=§":                        generated,
		"VAULT_TOKEN=§; make":                  generated,
		"SECRET_KEY_BASE=§":                    generated,
		"API_KEY_2=§":                          chosen,
		"aws_secret_access_key = §\n":          generated,
		`MY_API_KEY = "§"`:                     chosen,
		`const apiKey: string = '§';`:          chosen,
		`var clientSecret string = "§"`:        chosen,
		"token := `§`":                         generated,
		`{"access_token":"§","a":1}`:           chosen,
		`{\"password\": \"§\"}`:                passwords,
		`'password' => '§',`:                   append([]string{"my d0g" + "sname is long"}, passwords...),
		`os.environ["OPENAI_API_KEY"] = "§"`:   chosen,
		"  password: §\n":                      passwords,
		"x-api-key: §\r\n":                     generated,
		"tool --api-key=§ run":                 chosen,
		"tool --password § run":                passwords,
		"<password>§</password>":               passwords,
		"GET /v1?token=§&page=2":               generated,
		"GET /v1?key=§&page=2":                 generated,
		"Server=db;Password=§;Port=1":          chosen,
		"//registry.example/:_authToken=§\n":   generated,
		"Authorization: Bearer §\n":            append([]string{"abc12" + "3def"}, chosen...),
		`-H "authorization: bearer §"`:         chosen,
		"send Bearer §.":                       generated,
		"AUTHORIZATION: basic §":               {b64("x-access-token:" + "hunter2")},
		"postgres://app:§@db.example:5432/app": append([]string{"sword" + "fish", "a%40b" + "%2Fc", "ab/cd" + "+ef=="}, passwords...),
		"redis://:§@cache":                     passwords,
		`"https:\/\/me:§@example.com\/"`:       chosen[:3],
		"https://§@example.com/repo.git":       generated[:2],
	}
}

func TestSecretsInContext(t *testing.T) {
	r := New(nil)
	for around, secrets := range contexts() {
		for _, secret := range secrets {
			in := strings.ReplaceAll(around, "§", secret)
			if got := masked(t, r, in); got != strings.ReplaceAll(around, "§", "█") {
				t.Errorf("%q gives %q", in, got)
			}
		}
	}
}

func ordinary() []string {
	sum := randomBytes(1, 48)
	return []string{
		`MY_API_KEY = os.environ["K"]`, `API_KEY=os.getenv("K")`, "API_KEY = settings.API_KEY", "API_KEY=process.env.API_KEY",
		"API_KEY=$OTHER_KEY", "API_KEY=${OTHER_KEY}", `API_KEY="$(cat key)"`, "API_KEY=\nNEXT_SETTING=abc12345", "API_KEY=<your key>",
		"API_KEY=your-api-key-here", "API_KEY=xxxxxxxxxxxx", "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}", "API_KEY=%API_KEY%",
		`const ENV_API_KEY = "OPENAI_API_KEY"`, `HEADER_API_KEY = "x-api-key"`, "Client(api_key=api_key)", "f(API_KEY=other_value)",
		"apiKey: options.apiKey2,", "password: string;", "privateKey: Uint8Array\n", "secret: Uint8Array\n", "password = sha256Digest;",
		`password: "Enter your password"`, `"password": "Passwort"`, `if password == "abc12345"`, "token = lexer.next()", "max_tokens=12345678",
		"SSH_PRIVATE_KEY=/home/me/.ssh/id_ed25519", "PWD=/home/me/project2", `CACHE_KEY = "user-profile-v2"`, `{"key": "` + noise(1, base62, 24) + `"}`,
		"Authorization: Bearer $TOKEN", "Authorization: `Bearer ${token}`", "Bearer authentication is", "Bearer YOUR_ACCESS_TOKEN", "basic base64encoded",
		"https://example.com:8080/a@b", "https://example.com:${port}/@scope/x", "ssh://git@example.com/x", "postgres://user:password@host/db",
		"postgres://user:${PASSWORD}@host", "https://%s:%s@%s", "file:///C:/me@work", "http://[::1]:80/@x",
		"sk-fading-circle-spinner", "task-" + noise(1, base62, 30), "ASIAN_LANGUAGES_LIST", "xoxb-your-token", "ghp_short", "npm_config_registry",
		"commit " + hex.EncodeToString(sum[:20]), hex.EncodeToString(sum[:32]) + "\n", "integrity sha384-" + b64(string(sum)) + "\n",
		`"hash": "` + b64(string(sum)) + "\",\n", "h1:" + b64(string(sum[:32])) + "\n", wrap(b64(string(randomBytes(1, 600))), 76, "\n"),
		"github.com/example/project/internal/SomeVeryLong/PathOfSixtyFour\n",
		"const a = \"-----BEGIN RSA PRIVATE" + " KEY-----\"\nx = trimmed2\nconst b = \"-----END RSA PRIVATE KEY-----\"\n",
		armor("CERTIFICATE", 1, 900), armor("PUBLIC KEY", 2, 294), armor("CERTIFICATE", 3, 900)[300:], armor("CERTIFICATE", 3, 914)[300:],
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, in := range ordinary() {
		if got := masked(t, New(nil), in); got != in {
			t.Errorf("%q gives %q", in, got)
		}
	}
}

// layouts are the ways in which tools show the lines of a file.
func layouts() map[string]func(lines []string) string {
	each := func(format string) func([]string) string {
		return func(lines []string) string {
			var out strings.Builder
			for i, line := range lines {
				fmt.Fprintf(&out, format, i+8, line)
			}
			return out.String()
		}
	}
	asJSON := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	}
	plain := each("%[2]s\n")
	return map[string]func([]string) string{
		"plain": plain, "crlf": each("%[2]s\r\n"), "yaml": each("    %[2]s\n"), "cat -n": each("%6d\t%s\n"), "arrow": each("%d→%s\n"),
		"grep": each("deploy/keys/id_rsa:%d:%s\n"), "grep -C": each("deploy/id_rsa-%d-%s\n"), "grep -r": each("id_rsa:%[2]s\n"),
		"added": each("+%[2]s\n"), "removed": each("-%[2]s\n"), "comment": each("// %[2]s\n"), "source": each("\t\"%[2]s\\n\" +\n"),
		"json":          func(l []string) string { return asJSON(plain(l)) },
		"json twice":    func(l []string) string { return asJSON(asJSON(plain(l))) },
		"json numbered": func(l []string) string { return asJSON(each("%6d\t%s\n")(l)) },
	}
}

func leaks(out, secret string) bool {
	for i := 0; i+10 <= len(secret); i++ {
		if strings.Contains(out, secret[i:i+10]) {
			return true
		}
	}
	return false
}

func TestPrivateKeysFromAnyLineToAnyLine(t *testing.T) {
	r := New(nil)
	for seed, label := range []string{"RSA PRIVATE KEY", "PRIVATE KEY", "EC PRIVATE KEY", "OPENSSH PRIVATE KEY"} {
		lines := strings.Split(strings.TrimSpace(armor(label, uint64(seed), 260+seed*13)), "\n")
		for name, layout := range layouts() {
			for from := range lines {
				for to := from + 1; to <= len(lines); to++ {
					// Alone, the short last line of a key looks like any base64.
					if from == len(lines)-2 && (to == from+1 || len(lines[from]) < minKeyRun) || to == from+1 && name != "plain" && strings.Contains(layout(lines[:1]), `"`) {
						continue
					}
					out := masked(t, r, layout(lines[from:to]))
					for _, line := range lines[from:to] {
						if strings.HasPrefix(line, "-----") != leaks(out, line) {
							t.Fatalf("%s, %s, lines %d to %d:\n%s", label, name, from, to, out)
						}
					}
				}
			}
		}
	}
}

func TestPrivateKeyLayouts(t *testing.T) {
	const label = "RSA PRIVATE KEY"
	begin, end := "-----BEGIN "+label+"-----", "-----END "+label+"-----"
	key := armor(label, 1, 98)
	body := strings.Fields(key[len(begin) : len(key)-len(end)-1])
	headers := "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n"
	for in, want := range map[string]string{
		strings.NewReplacer("\n", `\n`, "/", `\/`).Replace(key): begin + `\n█\n█\n█\n` + end + `\n`,
		key + "done\n":                           begin + "\n█\n█\n█\n" + end + "\ndone\n",
		strings.ReplaceAll(key, "\n", " "):       begin + " █ █ █ " + end + " ",
		strings.ReplaceAll(key, "\n", ""):        begin + "█" + end,
		begin + headers + key[len(begin)+1:]:     begin + headers + "█\n█\n█\n" + end + "\n",
		begin + "\n" + body[0] + "\ndone\n":      begin + "\n█\ndone\n",
		key[len(begin)+20 : len(key)-len(end)-2]: "█\n█\n" + body[2],
		begin + "\nMIIEvQIB" + "ADANBg\n" + end:  begin + "\n█\n" + end,
		armor("CERTIFICATE", 2, 99) + key:        armor("CERTIFICATE", 2, 99) + begin + "\n█\n█\n█\n" + end + "\n",
	} {
		if got := masked(t, New(nil), in); got != want {
			t.Errorf("%q\n got %q\nwant %q", in, got, want)
		}
	}
}

func TestEveryLineOfAKeyIsKnownAlone(t *testing.T) {
	r, missed := New(nil), 0
	for seed := range uint64(20000) {
		if len(r.Find([]byte(b64(string(randomBytes(seed, 48)))))) == 0 {
			missed++
		}
	}
	if missed > 0 {
		t.Errorf("missed %d lines", missed)
	}
}

func learned() []string {
	return []string{noise(7, base62, 12), "p@ss w/rd+" + noise(8, base62, 9) + `&"%ü`, noise(9, base62+"+/", 90), "correct-horse" + "-battery-7"}
}

func TestLearnedValuesInEveryEncoding(t *testing.T) {
	r := New(nil)
	r.Learn(learned()...)
	for _, value := range learned() {
		quoted, _ := json.Marshal(value)
		var everyByte strings.Builder
		for _, c := range []byte(value) {
			fmt.Fprintf(&everyByte, "%%%02x", c)
		}
		digits := hex.EncodeToString([]byte(value))
		for _, form := range []string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), url.PathEscape(value), everyByte.String(), digits, strings.ToUpper(digits)} {
			if got := masked(t, r, "abc"+form+"def"); got != "abc█def" {
				t.Errorf("%q gives %q", form, got)
			}
			if New(nil).String(form) != form {
				t.Errorf("%q is found without Learn", form)
			}
		}
		for offset := range 60 {
			data := strings.Repeat(".", offset) + value + "\n"
			std := b64(data)
			core := std[(offset*8+5)/6 : (offset+len(value))*8/6]
			for form, core := range map[string]string{
				std: core, wrap(std, 76, "\n"): core, wrap(std, 64, "\r\n"): core, wrap(std, 76, `\n`): core, wrap(std, 60, "\n  17\t"): core,
				base64.URLEncoding.EncodeToString([]byte(data)):  strings.NewReplacer("+", "-", "/", "_").Replace(core),
				wrap(hex.EncodeToString([]byte(data)), 60, "\n"): digits,
			} {
				if got := masked(t, r, form); !strings.Contains(got, "█") || leaks(got, core) {
					t.Fatalf("%q gives %q", form, got)
				}
			}
		}
	}
}

func TestWhatLearnIgnores(t *testing.T) {
	for value, want := range map[string]bool{
		"Zx81kQp0aL3": false, "Zx81kQp0aL3m": true, "development-mode": false, "My Shop Application": false, "db.internal.example.com": false,
		"http://localhost:3000/api": false, "127.0.0.1:5432": false, "/var/lib/app2/data": false, "192.168.100.200": false,
		"qwkjhzxcvbnmtrds": true, "development-mode-91": true, "open!sesame#please": true, "https://example.com/hook/" + noise(1, base62, 20): true,
	} {
		r := New(nil)
		r.Learn(value)
		if got := r.String(value) != value; got != want {
			t.Errorf("%q: redacted is %v", value, got)
		}
	}
}

func TestLearnFindsTheParts(t *testing.T) {
	password, long := noise(1, base62, 14), noise(2, base62, 3*maxValue)
	r := New(nil)
	r.Learn("postgres://app:"+password+"@db/app", "first 1 line\nsecond 2 line", long)
	for in, want := range map[string]string{password: "█", "1: first 1 line\n2: second 2 line\n": "1: █\n2: █\n", long: "███"} {
		if got := masked(t, r, in); got != want {
			t.Errorf("%.40q gives %.80q", in, got)
		}
	}
}

func TestLearnWhileInUse(t *testing.T) {
	r := New(nil)
	var wg sync.WaitGroup
	for seed := range uint64(8) {
		wg.Go(func() {
			var out bytes.Buffer
			w, value := r.Writer(&out), noise(seed, base62, 20)
			_, _ = w.Write([]byte("before\n"))
			r.Learn(value)
			_, _ = w.Write([]byte(value))
			if _ = w.Close(); leaks(out.String(), value) {
				t.Errorf("got %q", out.String())
			}
		})
	}
	wg.Wait()
}

func TestPlaceholdersDependOnKeyAndSecret(t *testing.T) {
	a, b := tokens(1)["github"], tokens(2)["github"]
	first := New([]byte("k")).String(a)
	if New([]byte("k")).String(a) != first || New([]byte("k")).String(b) == first || New([]byte("l")).String(a) == first {
		t.Error("a placeholder must be the same exactly when key and secret are")
	}
}

func TestRestore(t *testing.T) {
	r := New([]byte("k"))
	token, other := tokens(1)["github"], r.String(tokens(2)["github"])
	file := "port: 80\ntoken: " + token + "\n"
	edited := strings.Replace(r.String(file), "80", "81", 1)
	if got, err := r.Restore(edited, []byte(file)); err != nil || got != strings.Replace(file, "80", "81", 1) {
		t.Errorf("own file: %q, %v", got, err)
	}
	if _, err := r.Restore(edited, []byte("port: 80\n")); err == nil || strings.Contains(err.Error(), token) {
		t.Errorf("another file: %v", err)
	}
	if _, err := r.Restore(edited+other, []byte(file)); err == nil {
		t.Error("a secret from elsewhere was accepted")
	}
	text := other + " [REDACTED] [REDACTED:soon] [REDACTED:"
	if got, err := r.Restore(text, []byte(other)); err != nil || got != text {
		t.Errorf("placeholders as text: %q, %v", got, err)
	}
	certificate := armor("CERTIFICATE", 1, 900)
	middle := strings.Join(strings.Split(certificate, "\n")[3:6], "\n")
	if got, err := r.Restore(r.String(middle), []byte(certificate)); err != nil || got != middle || r.String(middle) == middle {
		t.Errorf("lines that were read alone: %q, %v", got, err)
	}
}

func TestSecretNamesAndValues(t *testing.T) {
	for _, name := range strings.Fields("OPENAI_API_KEY STRIPE_KEY GH_TOKEN npm_config__authToken CLIENT_SECRET POLYCODE_DATABASE_URL POLYCODE_AUTH_TOKEN POLYCODE_AUTH_TOKEN_ALICE POLYCODE_AUTH_TOKENS PGPASSWORD MYSQL_PWD DB_PASS AWS_ACCESS_KEY_ID GITHUB_PAT apiKey X-Api-Key Authorization") {
		if !SecretName(name) {
			t.Errorf("%s is a secret's name", name)
		}
	}
	for _, name := range strings.Fields("PATH PWD OLDPWD HOME MONKEY KEYBOARD_LAYOUT TOKENIZERS_PARALLELISM MAX_TOKENS GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 COMPASS") {
		if SecretName(name) {
			t.Errorf("%s is ordinary", name)
		}
	}
	for value, want := range map[string]bool{"postgres://app:" + "hunter2@db": true, "http://user:" + "password@proxy:3128": true, tokens(1)["aws"]: true, "postgres://app@db:5432": false, "/usr/bin:/bin": false, "": false} {
		if SecretValue(value) != want {
			t.Errorf("SecretValue(%q) is not %v", value, want)
		}
	}
}
