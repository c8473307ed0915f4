package redact_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/redact/redacttest"
)

// Fake secrets are put together at run time, so that scanners do not report them.
var (
	noise  = strings.Repeat("a1B2c3D4e5", 4)
	hex64  = strings.Repeat("9f86d081", 8)
	header = "-----BEGIN RSA " + "PRIVATE KEY-----"
	footer = "-----END RSA " + "PRIVATE KEY-----"
)

// secrets marks what must go with « and ».
var secrets = []string{
	"use «ghp" + "_" + noise + "».", "«github" + "_pat_11A_" + noise + "»", "(«sk" + "-ant-api03-" + noise + "»)",
	"«AKIA" + "IOSFODNN7EXAMPLE»", "«xox" + "b-1234567890-" + noise + "»", "«sk" + "_live_" + noise + "»", "«AI" + "za" + noise + "»",
	"«memo_key" + "_" + strings.Repeat("a", 26) + "»", "--invite «memo_inv" + "_" + noise + "»", `a\n«memo_join` + "_" + noise + "»",
	"密钥«npm" + "_" + noise + "»是", "«ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + noise + "».",
	"a\n«" + header + "\n" + noise + "\nAb==\n" + footer + "»\nb", `"«` + header + `\n` + noise + `\n` + footer + `»\n"`,
	"«" + header + "\r\n" + noise + "\r\n" + noise + "»\r\nand then prose",
	"postgres://app:«p@ss»@db:5432/shop", "redis://:«hunter»@cache", "https://«" + noise + "»@example.com/a.git",
	"Authorization: Bearer «abc123»", `-H 'authorization: Basic «dXNlcjpwYXNz»'`, `{"Authorization": "«` + noise + `»"}`, "send Bearer «" + noise + "».",
	"password=«hunter»", "password: «hunter2»", "DB_PASSWORD: «postgres»", "PGPASSWORD=«a&b;c» psql", `SECRET_KEY: "«open sesame»"`,
	`{"apiKey":"«abc»","n":1}`, `{\"password\":\"«abc»\"}`, `password := "«A1\"bc9»"`, `const apiKey: string = '«abc»'`, `env["API_KEY"] = "«abc»"`,
	"?access_token=«abc»&page=2", "token=«abc123»", "Server=db;Password=«S3cret!»;Pooling=true", "aws_secret_access_key = «wJalr/K7MDENG+" + noise + "»",
	"x-api-key: «" + noise + "»", "//r.example/:_authToken=«" + noise + "»", "STRIPE_KEY=«" + noise + "»", "token: «" + hex64 + "»",
	"login --token «x7k2mq»", "--password «swordfish» --verbose", `--api-key="«open sesame»"`, "--token «abc123» and go", "curl -u me:«hunter» example.com",
	"MEMO_WALLET_PRIVATE_KEY=«0x" + hex64 + "»", "the wallet key is «0x" + hex64 + "»", `privateKeyToAccount("«0x` + hex64 + `»")`,
	"?sv=1&sig=«" + noise + "%3D»", "secret=«" + strings.Repeat(noise, 200) + "» next",
	`mnemonic: "«test test test junk»"`, "\x1b[32m«ghp" + "_" + noise + "»\x1b[0m", "\x1b[36mpassword=\x1b[0m«Hunter22»",
	"sshpass -p «hunter» ssh -p 2222 box", "root:«swordtail»@tcp(db)/shop", "postgres://app:«ab/cdEf12»@db", "set it, DB_PW=«monkey», and go",
	"The staging password is «marmalade».", "I changed the root password to «N3wpass» today", "log in with admin/«admin123»",
	"mysql -uroot -p«Hunter22» shop", "echo '«Hunter22»' | sudo -S ls", "sqlplus scott/«tiger»@orcl", "db:5432:shop:app:«tangerine»",
	"CREATE USER bob WITH PASSWORD '«tangerine»';", "- name: DB_PASSWORD\r\n  value: «tangerine»\r\n", "\uFEFFpassword: «tangerine»\r\n",
	"<password>«tangerine»</password>", `smtp.login("bob", "«Hunter22»")`, "| user | password |\n|---|---|\n| bob | «Hunter22» |",
	"the passphrase is «velvet otter canyon drum»", "postgres://app:«Fake-one-1»@db", "DB_PW=«fake-pw-9»", "«sk" + "-ant-api03-fake-1234567890»",
	"postgres://app:«12345/Xk29vLq»@db", "mysql+pymysql://app:«80/abc»@db/shop", "DB_PASSWORD=«{Xk29vLq}»", "password: «Summer(Xk29vLq)»",
	"DB_PASSWORD=«1.2.3abcXk»", "password：«hunter22»", "token ＝ «abc123»", "log in with bob and «Xk29vLq»", "ssh in as deploy, pass «Xk29vLq»",
	"vault login «Xk29vLq»", "net user bob «Xk29vLq» /add", "The passphrase is «correct horse Xk29vLq staple»", "pass: «hunter2»", "user: bob pass: «love2code»",
	"数据库密码是«Zhang8866»。", "用 DB_PW=«abc123»登录", "password=«A1!" + strings.Repeat("é", 300) + "» next",
}

var harmless = []string{
	"The token: it expires hourly. Reset the password: ask an admin.", "Pass --token to log in, or use the --password flag.",
	"--token overrides the file", "--token <token> --password $PASS --secret ${{ secrets.A }}", "docker run -u 1000:1000 --password-stdin x",
	"commit 9d6379c1f0a4b7e2d5c8a1f4b7e0d3c6a9f2b5e8", "id 123e4567-e89b-12d3-a456-426614174000", "sha256:" + hex64, "wallet tx 0x" + hex64,
	"login(token: string, password: Password, secret: Uint8Array): Promise<Token>", "apiKey?: string; privateKey: Redacted<string>",
	"(password: Option.Option<A>, token: T1) => void", "API_KEY: string", "password: []byte", "accessToken: OAuth2Token", "secret: &str",
	"apiKey = process.env.API_KEY", "apiKey=process.env.API_KEY!", `password=os.environ["PASS"]`, "token = await getToken(user1)", "password: this.#password",
	"connect(password=password, api_key=API_KEY, token=None)", "password: hash(input, 10)", "if (password === other) token == 2", "token => token.id",
	"token = get_token_from_header(request)", "Auth: &http.BasicAuth{", "secret = tls13.NewSecret(h)", "f(auth=ensure_type(auth))", "sig = a1b2c3d4", "Token: '#f8f8f2'",
	`token: "identifier"`, `password: "Password"`, `password: 'Enter your password'`, "max_tokens=4096 tokenCount: 12", "API_KEY=", "API_KEY= npm test", `password: ""`,
	"<Login password={password} />", "PASSWORD=****", "API_KEY=your_key_here", `credentials: "same-origin"`, "PWD=/home/me/app2", "Token::new",
	"Authorization: Bearer <token>", "Authorization: `Bearer ${token}`", "authorization: string", "a Bearer token-based scheme", "Authorization: Bearer token",
	"ssh://git@github.com:22/a/b", "https://example.com:8080/a@b", "postgres://app:${PASS}@db", "task-runner sk-fading-circle-wrapper-item",
	"the file starts with " + header + " on a line", "memo_key_short", "ASIA_PACIFIC_REGION_NAME", `STORAGE_KEY = "app.settings"`, "password: 必须填写",
	"Deploy acme/auth:v1.24.3", "acme/api-token:3f9a2c1d", `"next-auth": "^4.24.5", "generate-password": "latest"`, "User(password=raw)",
	"User(\n    password=candidate\n)", "signIn(credentials: Web3Credentials)", "The password is case-sensitive. The password is ephemeral.",
	"We pass the password to libpq5.", "--- PASS: TestLogin2FA (0.01s)", "docker run --name mysql -p 3306:3306 mysql", "sshpass -e ssh -p 2222 box",
	"src/auth/password.ts#OAuth2Client", "see Auth#login2 for the password bug", `["canonicalize", "C14NWriterTarget"]`, "secret: db-creds-v2",
	"Password reset is CVE-2024-12345", "The password reset is PR#1234", "The password change is release-2024b", "password: issue#4821", "Invalid token: U+FEFF",
	"The password is i18n-ready", "The password is e2e-encrypted", "Second pass: mem2reg", "pass: mem2reg", "Final pass: unroll16", "password: 1.2.3rc1", "token: 1.5GiB",
	"postgres://db:5432/shop?user=bob@corp", "http://minio:9000/logo123@2x.png", "DB_PASSWORD={dbPass2}", "password: decode(b64Pw2)", "vault login failed",
	"The password changed from SHA256 to Argon2id", "Passwords are base64url and bcrypt12", "log in with google and Office365", "then pass utf8mb4",
	"{PrivateKey: sigKey1, token: apiKey2}", "var privateKey = test1024Key", "login({ teamId: team1Id! })", `parse("1h10m10s")`,
}

func TestSecretsAreReplaced(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := redact.Text(before+secret+after), before+"[redacted]"+after; got != want {
			t.Errorf("Text(%q) = %q, want %q", before+secret+after, got, want)
		}
	}
}

func TestEveryPasswordOfASentenceGoes(t *testing.T) {
	for _, sentence := range []string{
		"The DB password changed from %s to %s", "I changed the password from %s to %s.", "the password was reset from '%s' to '%s'",
		"the passwords are %s and %s", "Passwords: %s, %s",
	} {
		if got, want := redact.Text(fmt.Sprintf(sentence, "Xk29vLq", "hunter22")), fmt.Sprintf(sentence, "[redacted]", "[redacted]"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAKeyGoesWholeThoughAPartWentFirst(t *testing.T) {
	if got := redact.Text("the password of\n" + header + "\n" + noise + "\nSw1tchb0ard\n" + footer); got != "the password of\n[redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestHarmlessTextStays(t *testing.T) {
	for _, text := range harmless {
		if got := redact.Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestModelWrittenSets(t *testing.T) {
	for _, set := range redacttest.Sets() {
		for seed := range uint64(5) {
			cases, err := redacttest.Load(set, seed)
			if err != nil {
				t.Fatal(err)
			}
			var missed []string
			for _, c := range cases {
				clean := redact.Text(c.Text)
				if c.Secret == "" && clean != c.Text {
					t.Errorf("%s: Text(%q) = %q", set, c.Text, clean)
				} else if c.Secret != "" && c.Leaks(clean) {
					missed = append(missed, clean)
				}
			}
			if 10*len(missed) > len(cases) {
				t.Errorf("%s: %d of %d secrets stay: %q", set, len(missed), len(cases), missed)
			}
		}
	}
}

func TestGeneratedPasswordsGo(t *testing.T) {
	const alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	r := rand.New(rand.NewPCG(3, 4))
	for _, place := range []string{"DB_PW=%s", `password: "%s"`, "the password is %s", "sshpass -p '%s' ssh box", "postgres://app:%s@db/shop", "root:%s@tcp(db)/shop"} {
		for _, alphabet := range []string{alnum, alnum + "+/", alnum + "-_", alnum + "!@#$%^&*", "0123456789abcdef"} {
			missed := 0
			for range 200 {
				password := make([]byte, 12+r.IntN(20))
				for i := range password {
					password[i] = alphabet[r.IntN(len(alphabet))]
				}
				c := redacttest.Case{Text: fmt.Sprintf(place, password), Secret: string(password)}
				if c.Leaks(redact.Text(c.Text)) {
					missed++
				}
			}
			if missed > 6 {
				t.Errorf("%d of 200 passwords of %q stay in %q", missed, alphabet, place)
			}
		}
	}
}

func TestScanSaysWhatWent(t *testing.T) {
	clean, found := redact.Scan("use ghp" + "_" + noise + ", DB_PW=monkey and redis://:hunter@cache with sshpass -p Hunter22")
	want := []string{"a GitHub token", "the value of DB_PW", "a password in a URL", "a password given to sshpass"}
	if !slices.Equal(found, want) {
		t.Errorf("Scan gives %q and found %q, want %q", clean, found, want)
	}
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if _, found := redact.Scan(before + secret + after); len(found) != 1 || found[0] == "" || strings.Contains(found[0], secret) {
			t.Errorf("in %q, Scan found %q", marked, found)
		}
	}
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	unmark := strings.NewReplacer("«", "", "»", "")
	pieces := append(append([]string{"[redacted]", "\n", " ", `"`, `\`, "=", ":", "\xff"}, secrets...), harmless...)
	for _, set := range redacttest.Sets() {
		cases, _ := redacttest.Load(set, 0)
		for _, c := range cases {
			pieces = append(pieces, c.Text)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var b strings.Builder
		for range 1 + r.IntN(4) {
			piece := unmark.Replace(pieces[r.IntN(len(pieces))])
			b.WriteString(piece[:len(piece)-r.IntN(2)*r.IntN(len(piece))])
		}
		if once := redact.Text(b.String()); redact.Text(once) != once {
			t.Fatalf("Text(%q) = %q, which changes again", b.String(), once)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, text := range append(slices.Clone(secrets), harmless...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once := redact.Text(text); redact.Text(once) != once || utf8.ValidString(text) && !utf8.ValidString(once) {
			t.Errorf("Text(%q) = %q", text, once)
		}
	})
}

const signature = "export function mergeMap<T, R>(project: (value: T, index: number) => R, concurrent: number = Infinity): OperatorFunction<T, R> // Projects each value to a stream."

func TestCleanTextIsNotCopied(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { redact.Text(signature) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkCleanText(b *testing.B) {
	b.SetBytes(int64(len(signature)))
	for b.Loop() {
		redact.Text(signature)
	}
}

// The rate must not fall with the size, or a rule looks too far.
func BenchmarkRepeats(b *testing.B) {
	for _, piece := range []string{"password=", `password:"`, "password ", "a1", "sk-", "a:b@", "://", "mysql -", header, "DB_PW=monkey ", "login("} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprint(piece, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					redact.Text(text)
				}
			})
		}
	}
}
