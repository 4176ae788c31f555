package secrets

// vendor is a kind of key that its issuer marks.
type vendor struct {
	kind string
	// prefixes are separated by spaces.
	prefixes string
	// least is the shortest body after the prefix. With exact, it is the only length.
	least int
	exact bool
	// alphabet is that of the body. Zero stands for the wordBytes.
	alphabet byteSet
}

const (
	dotted  = wordBytes | dots
	encoded = wordBytes | base64Bytes
	urlPath = wordBytes | base64Sign
)

// vendors leaves out the keys that are meant to be published, such as Stripe's pk_live_. The first prefix that
// fits counts.
var vendors = [...]vendor{
	{kind: "anthropic-key", prefixes: "sk-ant-", least: 20},
	{kind: "openrouter-key", prefixes: "sk-or-", least: 20},
	{kind: "openai-key", prefixes: "sk-proj- sk-svcacct- sk-admin-", least: 20},
	{kind: "api-key", prefixes: "sk- sk_car_", least: 20},
	{kind: "stripe-key", prefixes: "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", least: 10},
	{kind: "api-key", prefixes: "sk_ key- re_ secret_ fc- csk- tvly- napi_ vcp_ phx_ cfut_", least: 32},
	{kind: "api-key", prefixes: "rnd_ npg_ AVNS_", least: 12},
	{kind: "api-key", prefixes: "infura.io/v3/ alchemy.com/v2/", least: 20},
	{kind: "dropbox-token", prefixes: "sl.", least: 100, alphabet: dotted},
	{kind: "crates-token", prefixes: "cio", least: 32, exact: true, alphabet: alphanumeric},
	{kind: "webhook-secret", prefixes: "whsec_", least: 20, alphabet: encoded},
	{kind: "github-token", prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", least: 20},
	{kind: "gitlab-token", least: 20, alphabet: dotted, prefixes: "glpat- glrt- gldt- glcbt- glffct- glft- glimt- " +
		"glagent- gloas- glptt- glsoat- GR1348941"},
	{kind: "slack-token", prefixes: "xoxe.xox xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxe- xoxc- xapp-", least: 16},
	{kind: "webhook-url", least: 30, alphabet: urlPath, prefixes: "hooks.slack.com/ discord.com/api/webhooks/ " +
		"discordapp.com/api/webhooks/"},
	{kind: "webhook-url", prefixes: "IncomingWebhook/", least: 32, alphabet: urlPath},
	{kind: "aws-key", prefixes: "AKIA ASIA ABIA ACCA", least: 16, exact: true, alphabet: uppers | digits},
	{kind: "aws-key", prefixes: "bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz", least: 28, alphabet: encoded},
	{kind: "aws-key", prefixes: "ABSK", least: 100, alphabet: base64Bytes},
	{kind: "google-key", prefixes: "AIza", least: 30},
	{kind: "google-key", prefixes: "GOCSPX-", least: 20},
	{kind: "google-token", prefixes: "ya29. 1//0", least: 30, alphabet: dotted},
	{kind: "alibaba-key", prefixes: "LTAI", least: 20, exact: true, alphabet: alphanumeric},
	{kind: "digitalocean-token", prefixes: "dop_v1_ doo_v1_ dor_v1_", least: 40},
	{kind: "cloudflare-key", prefixes: "v1.0-", least: 160, alphabet: hexDigits | hyphen},
	{kind: "heroku-key", prefixes: "HRKU-", least: 30},
	{kind: "fly-token", prefixes: "fo1_ fm1a_ fm1r_ fm2_", least: 40, alphabet: encoded},
	{kind: "netlify-token", prefixes: "nfp_", least: 30},
	{kind: "scalingo-token", prefixes: "tk-us-", least: 40},
	{kind: "openshift-token", prefixes: "sha256~", least: 43},
	{kind: "tailscale-key", prefixes: "tskey-", least: 20},
	{kind: "terraform-token", prefixes: "atlasv1.", least: 50, alphabet: wordBytes | padding},
	{kind: "pulumi-token", prefixes: "pul-", least: 40},
	{kind: "infracost-token", prefixes: "ico-", least: 32},
	{kind: "vault-token", prefixes: "hvs. hvb. hvr.", least: 24},
	{kind: "vault-token", prefixes: "s.", least: 24, exact: true, alphabet: alphanumeric},
	{kind: "jwt", prefixes: "ZXlKaGJHY2lP ZXlKMGVYQWlP ZXlKcmFXUWlP", least: 60, alphabet: encoded}, // in base64 again
	{kind: "authress-key", prefixes: "authress_ scauth_", least: 50, alphabet: dotted | base64Bytes},
	{kind: "clickhouse-key", prefixes: "4b1d", least: 38, exact: true, alphabet: alphanumeric},
	{kind: "doppler-token", prefixes: "dp.pt. dp.st. dp.sa. dp.ct.", least: 40, alphabet: dotted},
	{kind: "1password-token", prefixes: "ops_eyJ", least: 60, alphabet: encoded},
	{kind: "1password-key", prefixes: "A3-", least: 35, alphabet: uppers | digits | hyphen},
	{kind: "age-key", prefixes: "AGE-SECRET-KEY-", least: 50},
	{kind: "npm-token", prefixes: "npm_", least: 30, alphabet: alphanumeric},
	{kind: "pypi-token", prefixes: "pypi-Ag", least: 30},
	{kind: "rubygems-token", prefixes: "rubygems_", least: 40},
	{kind: "clojars-token", prefixes: "CLOJARS_", least: 50},
	{kind: "docker-token", prefixes: "dckr_pat_ dckr_oat_", least: 20},
	{kind: "artifactory-token", prefixes: "AKCp cmVmd", least: 50},
	{kind: "huggingface-token", prefixes: "hf_ api_org_", least: 30, alphabet: alphanumeric},
	{kind: "xai-key", prefixes: "xai-", least: 40},
	{kind: "groq-key", prefixes: "gsk_", least: 40},
	{kind: "perplexity-key", prefixes: "pplx-", least: 40},
	{kind: "replicate-token", prefixes: "r8_", least: 30},
	{kind: "nvidia-key", prefixes: "nvapi-", least: 40},
	{kind: "langsmith-key", prefixes: "lsv2_pt_ lsv2_sk_", least: 30},
	{kind: "pinecone-key", prefixes: "pcsk_", least: 40},
	{kind: "databricks-token", prefixes: "dapi", least: 32, exact: true, alphabet: hexDigits},
	{kind: "supabase-key", prefixes: "sbp_ sb_secret_", least: 22},
	{kind: "planetscale-token", least: 30, alphabet: dotted | padding, prefixes: "pscale_tkn_ pscale_pw_ " +
		"pscale_oauth_"},
	{kind: "prefect-token", prefixes: "pnu_ pnb_", least: 30},
	{kind: "sendgrid-key", prefixes: "SG.", least: 40, alphabet: dotted | padding},
	{kind: "brevo-key", prefixes: "xkeysib- xsmtpsib-", least: 60},
	{kind: "twilio-key", prefixes: "SK", least: 32, exact: true, alphabet: hexDigits},
	{kind: "shopify-token", prefixes: "shpat_ shpca_ shppa_ shpss_", least: 30},
	{kind: "square-token", prefixes: "sq0atp- sq0csp-", least: 20},
	{kind: "square-token", prefixes: "EAAA", least: 60, exact: true},
	{kind: "facebook-token", prefixes: "EAA", least: 100, alphabet: alphanumeric},
	{kind: "flutterwave-key", prefixes: "FLWSECK- FLWSECK_TEST-", least: 12},
	{kind: "shippo-token", prefixes: "shippo_live_ shippo_test_", least: 40},
	{kind: "easypost-token", prefixes: "EZAK EZTK", least: 54, exact: true, alphabet: alphanumeric},
	{kind: "duffel-token", prefixes: "duffel_live_ duffel_test_", least: 40, alphabet: wordBytes | padding},
	{kind: "atlassian-token", prefixes: "ATATT3 ATCTT3 ATBB", least: 30, alphabet: encoded},
	{kind: "linear-key", prefixes: "lin_api_ lin_oauth_", least: 30},
	{kind: "notion-token", prefixes: "ntn_", least: 40},
	{kind: "figma-token", prefixes: "figd_", least: 30},
	{kind: "adobe-secret", prefixes: "p8e-", least: 32},
	{kind: "frameio-token", prefixes: "fio-u-", least: 60, alphabet: wordBytes | padding},
	{kind: "hubspot-token", prefixes: "pat-na1- pat-eu1-", least: 36},
	{kind: "typeform-token", prefixes: "tfp_", least: 40},
	{kind: "postman-key", prefixes: "PMAK-", least: 50},
	{kind: "readme-key", prefixes: "rdme_", least: 60},
	{kind: "mapbox-token", prefixes: "sk.eyJ", least: 40, alphabet: dotted},
	{kind: "sentry-token", prefixes: "sntrys_ sntryu_", least: 40, alphabet: encoded},
	{kind: "grafana-token", prefixes: "glsa_ glc_ eyJrIjoi", least: 30, alphabet: encoded},
	{kind: "newrelic-key", prefixes: "NRAK- NRII- NRAA-", least: 27},
	{kind: "dynatrace-token", prefixes: "dt0c01.", least: 80, alphabet: dotted},
	{kind: "sonar-token", prefixes: "squ_ sqp_ sqa_", least: 40},
	{kind: "sourcegraph-token", prefixes: "sgp_", least: 40},
	{kind: "circleci-token", prefixes: "CCIPAT_ CCIPRJ_", least: 40},
	{kind: "buildkite-token", prefixes: "bkua_", least: 40},
	{kind: "harness-token", prefixes: "pat. sat.", least: 68, exact: true, alphabet: dotted},
	{kind: "octopus-key", prefixes: "API-", least: 26, alphabet: uppers | digits},
	{kind: "settlemint-token", prefixes: "sm_aat_ sm_pat_ sm_sat_", least: 16},
	{kind: "intra42-secret", prefixes: "s-s4t2ud- s-s4t2af-", least: 60},
}
