import { byPattern, type Finder } from './finding.ts';

/** A key starts a word, where an escaped line break or a percent-encoded character also ends the word before. */
const WORD_START = String.raw`(?<![A-Za-z\d](?<!\\[nrt]|%[\dA-F]{2}))`;

/** Prefixes that no ordinary name has. Lengths are open-ended, so that a longer format leaves no tail behind. */
const UNMISTAKABLE_KEYS = [
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/, // GitHub
  /sk-ant-[a-z]{2,8}\d\d-[\w-]{20,}/, // Anthropic
  /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  /pypi-Ag[\w-]{40,}/,
];

const KEYS_AT_WORD_START = [
  /gl(?:pat|dt|rt|ptt|ft|cbt|imt|oas|soat|agent)-[\w-]{20,}(?:\.[a-z\d]{2}\.[a-z\d]{9})?/, // GitLab
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/, // AWS
  /AIza[\w-]{35,}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{20,}(?:\.[\w-]{20,})?|1\/\/0[\w-]{40,}/, // Google
  /(?:xox[abeoprs]|xoxe\.xox[bp]|xapp)-\d[A-Za-z\d-]{16,}/, // Slack
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{24,}/, // Stripe
  /npm_[A-Za-z\d]{36,}|rubygems_[a-f\d]{48,}|dckr_(?:pat|oat)_[\w-]{24,}/,
  /(?:hf|api_org)_[A-Za-z\d]{30,}/, // Hugging Face
  /SG\.[\w-]{20,24}\.[\w-]{30,}/, // SendGrid
  /SK[a-f\d]{32}(?![A-Za-z\d])/, // Twilio
  /do[opr]_v1_[a-f\d]{64,}/, // DigitalOcean
  /hv[sbr]\.[\w-]{24,}/, // Vault
  /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32,}/, // Shopify
  /(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{36,}/, // Groq, xAI, Perplexity, Replicate
  /(?:lin_api_|ntn_|nfp_|sbp_|dp\.pt\.)[A-Za-z\d]{36,}/, // Linear, Notion, Netlify, Supabase, Doppler
  /(?:glsa_|glc_|sntry[su]_|ATATT3)[\w+/=-]{32,}/, // Grafana, Sentry, Atlassian
  /dapi[a-f\d]{32,}|PMAK-[a-f\d-]{50,}|pul-[a-f\d]{40,}/, // Databricks, Postman, Pulumi
  /tskey-[a-z]{3,8}-[A-Za-z\d]{8,20}-[A-Za-z\d]{20,}/, // Tailscale
];

const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/g;

function anyOf(patterns: RegExp[]): string {
  return `(?:${patterns.map((pattern) => pattern.source).join('|')})`;
}

/** Documentation writes keys as a prefix and a row of x's. */
function isFilledIn(key: string): boolean {
  return !/^[xX_/-]+$/.test(key.slice(-12));
}

/** `sk-` also starts ordinary names in kebab case, which have no long run that mixes digits or cases. */
function hasRandomRun(key: string): boolean {
  return key.split(/[_-]/).some((run) => run.length >= 12 && /\d|[a-z][A-Z]/.test(run));
}

export const PROVIDER_FINDERS: Finder[] = [
  byPattern(
    'API key',
    new RegExp(`${anyOf(UNMISTAKABLE_KEYS)}|${WORD_START}${anyOf(KEYS_AT_WORD_START)}`, 'g'),
    isFilledIn,
  ),
  // OpenAI, and the many services that copy its format.
  byPattern('API key', new RegExp(String.raw`${WORD_START}sk-[\w-]{20,}`, 'g'), hasRandomRun),
  byPattern('token', /hth_[\w-]{30,}/g),
  byPattern('token', WEBHOOK, isFilledIn),
  // The whole word is consumed even without dots, so that a row of `eyJ-` is read once.
  byPattern('JWT', new RegExp(String.raw`${WORD_START}eyJ[\w-]{8,}(?:\.{1,2}[\w-]+){0,4}`, 'g'), (word) =>
    /\.[\w-]{8}/.test(word),
  ),
];
