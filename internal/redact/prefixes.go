package redact

// shape is a token that announces itself: a prefix, then at least min bytes.
type shape struct {
	prefix string
	min    int
	body   func(byte) bool
	what   string
}

// shapes is indexed by the first byte of the prefix. It is static data, which
// costs nothing at start-up.
var shapes = [128][]shape{
	'1': {{"1//0", 40, isName, "a Google key"}},
	'4': {{"4b1d", 38, isAlnum, "a ClickHouse token"}},
	'A': {
		{"AKIA", 16, isAlnum, "an AWS key"}, {"ASIA", 16, isAlnum, "an AWS key"},
		{"ABIA", 16, isAlnum, "an AWS key"}, {"ACCA", 16, isAlnum, "an AWS key"},
		{"ABSK", 100, isBase64, "an AWS key"}, {"AIza", 35, isName, "a Google key"},
		{"AGE-SECRET-KEY-1", 50, isAlnum, "an age key"}, {"ATATT3", 40, isBase64, "an Atlassian token"},
		{"ATBB", 24, isAlnum, "an Atlassian token"}, {"ATCTT3", 40, isBase64, "an Atlassian token"},
		{"A3-", 34, isName, "a 1Password token"}, {"AKCp", 60, isAlnum, "an Artifactory token"},
		{"API-", 26, isAlnum, "an Octopus Deploy token"}, {"AQVN", 35, isName, "a Yandex token"},
		{"AAAAAAAAAAAAAAAAAAAAA", 60, isEscaped, "an X token"},
	},
	'C': {
		{"CLOJARS_", 60, isAlnum, "a Clojars token"}, {"CCIPAT_", 40, isName, "a CircleCI token"},
		{"CFPAT-", 40, isName, "a Contentful token"},
	},
	'E': {
		{"EAA", 58, isName, "a Facebook or Square token"}, {"EZAK", 50, isAlnum, "an EasyPost token"},
		{"EZTK", 50, isAlnum, "an EasyPost token"},
	},
	'F': {{"FLWSECK", 13, isName, "a Flutterwave token"}},
	'G': {
		{"GOCSPX-", 24, isName, "a Google key"}, {"GR1348941", 20, isName, "a GitLab token"},
	},
	'H': {{"HRKU-", 36, isName, "a Heroku token"}},
	'L': {{"LTAI", 16, isAlnum, "an Alibaba Cloud token"}},
	'N': {
		{"NRAK-", 19, isName, "a New Relic token"}, {"NRII-", 19, isName, "a New Relic token"},
		{"NRJS-", 19, isName, "a New Relic token"},
	},
	'P': {{"PMAK-", 50, isName, "a Postman token"}},
	'S': {
		{"SG.", 60, isDotted, "a SendGrid token"}, {"SK", 32, isHex, "a Twilio key"},
	},
	'Z': {{"ZXlK", 60, isBase64, "a JSON web token"}},
	'a': {
		{"api_org_", 30, isAlnum, "a Hugging Face token"}, {"access-sandbox-", 36, isName, "a Plaid token"},
		{"access-development-", 36, isName, "a Plaid token"}, {"access-production-", 36, isName, "a Plaid token"},
	},
	'b': {
		{"bedrock-api-key-", 28, isBase64, "an AWS key"}, {"bkua_", 40, isAlnum, "a Buildkite token"},
	},
	'c': {{"cmVmd", 55, isAlnum, "an Artifactory token"}},
	'd': {
		{"dop_v1_", 40, isAlnum, "a DigitalOcean token"}, {"doo_v1_", 40, isAlnum, "a DigitalOcean token"},
		{"dor_v1_", 40, isAlnum, "a DigitalOcean token"}, {"dckr_pat_", 24, isName, "a Docker token"},
		{"dckr_oat_", 24, isName, "a Docker token"}, {"dapi", 32, isHex, "a Databricks token"},
		{"dp.pt.", 40, isDotted, "a Doppler token"}, {"dp.st.", 40, isDotted, "a Doppler token"},
		{"dp.ct.", 40, isDotted, "a Doppler token"}, {"dp.sa.", 40, isDotted, "a Doppler token"},
		{"dnkey-", 70, isName, "a Defined Networking token"}, {"dt0c01.", 80, isDotted, "a Dynatrace token"},
		{"discord.com/api/webhooks/", 50, isBase64, "a Discord webhook"}, {"discordapp.com/api/webhooks/", 50, isBase64, "a Discord webhook"},
	},
	'f': {
		{"figd_", 36, isName, "a Figma token"}, {"fo1_", 40, isBase64, "a Fly.io token"},
		{"fm1a_", 40, isBase64, "a Fly.io token"}, {"fm1r_", 40, isBase64, "a Fly.io token"},
		{"fm2_", 40, isBase64, "a Fly.io token"}, {"fio-u-", 60, isName, "a Frame.io token"},
	},
	'g': {
		{"glpat-", 20, isDotted, "a GitLab token"}, {"glrt-", 20, isDotted, "a GitLab token"},
		{"gldt-", 20, isDotted, "a GitLab token"}, {"glptt-", 20, isDotted, "a GitLab token"},
		{"glcbt-", 20, isDotted, "a GitLab token"}, {"glffct-", 20, isDotted, "a GitLab token"},
		{"glft-", 20, isDotted, "a GitLab token"}, {"glimt-", 20, isDotted, "a GitLab token"},
		{"glagent-", 20, isDotted, "a GitLab token"}, {"gloas-", 20, isDotted, "a GitLab token"},
		{"glsoat-", 20, isDotted, "a GitLab token"}, {"ghp_", 20, isAlnum, "a GitHub token"},
		{"gho_", 20, isAlnum, "a GitHub token"}, {"ghu_", 20, isAlnum, "a GitHub token"},
		{"ghr_", 20, isAlnum, "a GitHub token"}, {"ghs_", 20, isDotted, "a GitHub token"},
		{"github_pat_", 22, isName, "a GitHub token"}, {"glsa_", 32, isName, "a Grafana token"},
		{"glc_", 32, isBase64, "a Grafana token"}, {"gsk_", 40, isAlnum, "a Groq token"},
	},
	'h': {
		{"hf_", 30, isAlnum, "a Hugging Face token"}, {"hvs.", 24, isName, "a Vault token"},
		{"hvb.", 24, isName, "a Vault token"}, {"hvr.", 24, isName, "a Vault token"},
		{"hooks.slack.com/services/", 30, isBase64, "a Slack webhook"}, {"hooks.slack.com/workflows/", 30, isBase64, "a Slack webhook"},
		{"hooks.slack.com/triggers/", 30, isBase64, "a Slack webhook"},
	},
	'i': {{"ico-", 32, isAlnum, "an Infracost token"}},
	'k': {{"key-", 32, isAlnum, "a Mailgun token"}},
	'l': {
		{"lin_api_", 32, isAlnum, "a Linear token"}, {"lin_oauth_", 32, isAlnum, "a Linear token"},
		{"lsv2_", 36, isName, "a LangSmith token"},
	},
	'm': {
		{"memo_key_", 26, isAlnum, "a memo key"}, {"memo_inv_", 26, isAlnum, "a memo key"},
		{"memo_join_", 26, isAlnum, "a memo key"},
	},
	'n': {
		{"npm_", 30, isAlnum, "an npm token"}, {"ntn_", 40, isAlnum, "a Notion token"},
		{"nfp_", 32, isAlnum, "a Netlify token"}, {"nvapi-", 50, isName, "an NVIDIA token"},
	},
	'o': {
		{"ops_eyJ", 40, isBase64, "a 1Password token"}, {"oy2", 43, isAlnum, "a NuGet token"},
	},
	'p': {
		{"pypi-Ag", 40, isName, "a PyPI token"}, {"pplx-", 40, isAlnum, "a Perplexity token"},
		{"pscale_pw_", 32, isDotted, "a PlanetScale token"}, {"pscale_tkn_", 32, isDotted, "a PlanetScale token"},
		{"pscale_oauth_", 32, isDotted, "a PlanetScale token"}, {"p8e-", 32, isName, "an Adobe token"},
		{"pnu_", 36, isAlnum, "a Prefect token"}, {"pul-", 40, isHex, "a Pulumi token"},
		{"pcsk_", 50, isName, "a Pinecone token"}, {"pat.", 66, isDotted, "a Harness token"},
		{"pat", 79, isDotted, "an Airtable token"},
	},
	'r': {
		{"rk_live_", 10, isAlnum, "a Stripe key"}, {"rk_test_", 10, isAlnum, "a Stripe key"},
		{"rk_prod_", 10, isAlnum, "a Stripe key"}, {"r8_", 36, isAlnum, "a Replicate token"},
		{"rubygems_", 48, isHex, "a RubyGems token"}, {"rdme_", 70, isAlnum, "a ReadMe token"},
	},
	's': {
		{"s.", 24, isAlnum, "a Vault token"}, {"sat.", 66, isDotted, "a Harness token"},
		{"sk_live_", 10, isAlnum, "a Stripe key"}, {"sk_test_", 10, isAlnum, "a Stripe key"},
		{"sk_prod_", 10, isAlnum, "a Stripe key"}, {"sk-", 20, isName, "a model provider's key"},
		{"sk.eyJ", 40, isDotted, "a Mapbox token"}, {"shpat_", 32, isHex, "a Shopify token"},
		{"shpss_", 32, isHex, "a Shopify token"}, {"shpca_", 32, isHex, "a Shopify token"},
		{"shppa_", 32, isHex, "a Shopify token"}, {"sbp_", 40, isAlnum, "a Supabase token"},
		{"sb_secret_", 24, isName, "a Supabase token"}, {"sntrys_", 40, isBase64, "a Sentry token"},
		{"sntryu_", 40, isBase64, "a Sentry token"}, {"sq0atp-", 22, isName, "a Square token"},
		{"sq0csp-", 22, isName, "a Square token"}, {"squ_", 40, isAlnum, "a SonarQube token"},
		{"sqp_", 40, isAlnum, "a SonarQube token"}, {"sqa_", 40, isAlnum, "a SonarQube token"},
		{"sgp_", 40, isName, "a Sourcegraph token"}, {"sm_aat_", 16, isAlnum, "a SettleMint token"},
		{"sm_pat_", 16, isAlnum, "a SettleMint token"}, {"sm_sat_", 16, isAlnum, "a SettleMint token"},
		{"sha256~", 43, isName, "an OpenShift token"}, {"sl.", 130, isDotted, "a Dropbox token"},
		{"s-s4t2", 64, isName, "a 42 token"},
	},
	't': {
		{"tskey-", 24, isName, "a Tailscale token"}, {"tfp_", 40, isDotted, "a Typeform token"},
		{"tk-us-", 48, isName, "a Scalingo token"},
	},
	'v': {{"v1.0-", 170, isName, "a Cloudflare token"}},
	'w': {
		{"webhook.office.com/webhookb2/", 60, isEscaped, "a Teams webhook"}, {"whsec_", 24, isBase64, "a Stripe key"},
	},
	'x': {
		{"xai-", 40, isAlnum, "a model provider's key"}, {"xoxb-", 10, isDotted, "a Slack token"},
		{"xoxp-", 10, isDotted, "a Slack token"}, {"xoxa-", 10, isDotted, "a Slack token"},
		{"xoxr-", 10, isDotted, "a Slack token"}, {"xoxs-", 10, isDotted, "a Slack token"},
		{"xoxo-", 10, isDotted, "a Slack token"}, {"xoxe-", 10, isDotted, "a Slack token"},
		{"xoxc-", 10, isDotted, "a Slack token"}, {"xoxe.", 10, isDotted, "a Slack token"},
		{"xapp-", 10, isDotted, "a Slack token"}, {"xkeysib-", 64, isName, "a Brevo token"},
		{"xprv", 100, isAlnum, "a wallet's key"},
	},
	'y': {{"ya29.", 24, isDotted, "a Google key"}},
}
