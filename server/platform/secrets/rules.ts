import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

export type TextRange = readonly [start: number, end: number];

/**
 * The secretlint rules that are not used. `filter-comments` would let an agent turn the rules off
 * with a comment. The other two would mask a whole URL and hide its host from the operator, so
 * `PATTERNS` masks only the password.
 */
const LEFT_OUT = /-(filter-comments|basicauth|database-connection-string)$/;

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key)`;

/** Secrets that secretlint has no rule for. The secret is group 1, and must end the match. */
const PATTERNS = [
  /:\/\/[^\s:/@"]{0,256}:([^\s/"]{1,256})(?=@[\w[])/g,
  /\b(?:Bearer|Authorization: Basic) ((?=[\w.~+/-]{0,100}[\d=])[\w.~+/-]{16,4096}=*)/gi,
  /(?<![\w-])(eyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]{8,4096})/g,
  // A private key that is cut short, or has a number or a diff's sign before each line.
  /(-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,40}-----[^]{0,500}?[A-Za-z\d+/]{60}[^]{0,16384}?(?:-----END [A-Z ]{0,80}-----|$))/g,
  // Compositor's own keys, webhook secrets, and the keys of Stripe, GitLab and Google.
  /\b(cmp_[\w-]{43}|whsec_[\w+/]{24,100}=*|[rs]k_live_\w{20,200}|glpat-[\w-]{20,100}|AIza[\w-]{35})/g,
  // A value after a name such as `token`. It must contain a digit, so that prose such as "token:
  // expired" is not masked.
  new RegExp(
    String.raw`${SECRET_NAME}["']? ?[:=] ?["']?((?=[^\s"',;&]{0,100}\d)(?=[^\s"',;&]{0,100}[a-z])[^\s"',;&\\\x60]{8,512})`,
    "gi",
  ),
  /(?:PASS(?:WORD|WD|PHRASE)|_PASS|--password)=["']?([^\s"',;&\\`]{4,512})/g,
];

/** A variable, a blank to fill in, or something that is masked already. */
const PLACEHOLDER = /^(?:\$[{(]|\$[A-Z_\d]+$|[{<[]|%\w+%$|[*x.…]+$)/;

/** The name of a JSON field whose whole value is a secret. */
export const SECRET_FIELD = /pass(?:word|wd|phrase)$/i;

/**
 * Matches names such as `from-heron-001.json`, which need no scan. Only Slack and GitLab tokens can
 * have the same shape, so their prefixes are excluded.
 */
const PLAIN_NAME = /^(?!.*(?:xox|xapp|glpat))[a-z\d]{1,16}(?:[-.][a-z\d]{1,16}){1,16}$/;

let reported: TextRange[] = [];

const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (id) => ({ message: "", messageId: String(id), data: undefined }),
  report: ({ range }) => void reported.push(range),
  ignore: () => undefined,
};

// The rules are called directly, since secretlint's runner is asynchronous and indexing is not.
const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => rule.create(context, {}));

function unsupported(): never {
  throw new Error("A rule of secretlint asked for a line or a column, which Compositor lacks.");
}

function sourceOf(content: string): SecretLintSourceCode {
  return {
    content,
    contentType: "text",
    hasBOM: false,
    ext: "",
    filePath: undefined,
    physicalFilePath: undefined,
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
    locationToRange: unsupported,
    rangeToLocation: unsupported,
    positionToIndex: unsupported,
    indexToPosition: unsupported,
  };
}

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** Returns the ranges of a text that hold secrets. They are unsorted and may overlap. */
export function secretRangesIn(text: string): TextRange[] {
  // Every rule needs a long word, a colon or an equals sign. Most text has none, and is skipped.
  if (!/[:=]|(?:^|\s)\S{20}/.test(text) || PLAIN_NAME.test(text)) return [];
  reported = [];
  const source = sourceOf(text);
  for (const scanner of scanners) void scanner.file?.(source);
  for (const pattern of PATTERNS) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [, secret = ""] = match;
      const end = pattern.lastIndex;
      if (!isPlaceholder(secret)) reported.push([end - secret.length, end]);
    }
  }
  return reported;
}
