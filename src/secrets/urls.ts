import { findUnclosedQuote, getLinePrefix, matchSticky, type SecretFinding } from './scanning.js';
import { isMixedValue, isPlaceholder, looksGenerated, looksRandom, matchesGeneratedPassword } from './values.js';

const PASSWORD_RULE = 'password in a URL';
const SPACE = 32;
/** Some registries use a token of over a thousand characters as the password. */
const MAX_USER_INFO_LENGTH = 4096;
/** Matches the `://` of a URL, whose slashes may be escaped as in JSON. */
const SCHEME_END = /:\\?\/\\?\//y;
/** Matches `user:password` before a host and port, in a proxy variable or connection string that has no scheme. */
const LOGIN_WITHOUT_SCHEME =
  /(?<=(?:^|[\s"'`=])(?!mailto:|sips?:)[\w.-]{1,64}:([^\s"'`/]{6,128}))@[\w.-]{1,100}:\d{2,5}\b/y;
const TOKEN_AS_USER = /([\w-]{20,256})(?::x-oauth-basic|:)?@/y;
const USER = /([^\s/:"'`<>[]{0,128}|<[\w -]{1,40}>|\[\w{1,40}\]):/y;
/** Matches an `@` and the host after it. The group is set if the host could hardly be a part of a password. */
const HOST =
  /@(?:((?:(?:[a-z\d_-]{1,63}\.){1,8}(?:[a-z]{2,24}|\d{1,3})|localhost|[\w.-]{2,100}:\d{2,5})(?=[/?:,;"'`\\)<]|$)|\$\{\w{1,60}[}:]|\{\w{1,60}\})|[\w[$%{<#/(]|$)/g;
/** Matches up to eight words before a host. The second group is what follows the host. */
const PASSWORD_WITH_SPACES = /([^\s"'`@]{1,64}(?: [^\s"'`@]{1,64}){1,7})@[\w.-]{1,100}(:\d|[/"'`])/y;
const QUERY_PARAMETER = /[?&;][a-z_]{3,40}=/i;
/** Matches a quote that joins strings or separates fields, and the markup around a link. */
const CODE_SYNTAX = /^["'`][+.$]|["'`][,:]\\?["'`]|<\/[a-z]+>|\]\([a-z]{4,6}:|\\n[\w-]+[:=]/;
/** Matches a complete part of a template, such as `${name}`, `{{name}}`, `$(command)` or `<name>`. */
const TEMPLATE_PART = /[$#]?\{\{?[^{}]*\}\}?|\$\([^()]*\)|<[\w%=.-]+>|%\(\w+\)s/g;
const PORT = /^(?:\d{1,5}|port|\$\w+|[$#]?\{[^{}]*\}+|<\w+>|%[sd])[/?#,;]/i;
const WEB_SCHEME = /(?<=https?|wss?)/iy;

/** Finds the passwords and tokens before the `@` of URLs. People paste passwords there without escaping them. */
export function* findUrlCredentials(text: string): Generator<SecretFinding> {
  for (let from = 0, atSign = text.indexOf('@'); atSign !== -1; from = atSign, atSign = text.indexOf('@', atSign + 1)) {
    if (text.charCodeAt(atSign - 1) <= SPACE) continue;
    const password = matchSticky(LOGIN_WITHOUT_SCHEME, text, atSign)?.[1];
    if (password && isMixedValue(password) && isLiteralPassword(password))
      yield { start: atSign - password.length, end: atSign, rule: PASSWORD_RULE };
    const start = Math.max(from, atSign - MAX_USER_INFO_LENGTH);
    const before = text.slice(start, atSign);
    const at = Math.max(before.lastIndexOf('://'), before.lastIndexOf(':\\/\\/'));
    if (at !== -1) yield* findInUserInfo(text, start + at);
  }
}

/** Finds the token and the password of the URL whose scheme ends at an offset. */
function* findInUserInfo(text: string, schemeEnd: number): Generator<SecretFinding> {
  const userStart = schemeEnd + (matchSticky(SCHEME_END, text, schemeEnd)?.[0].length ?? 0);
  const token = matchSticky(TOKEN_AS_USER, text, userStart)?.[1];
  if (token && looksRandom(token)) {
    yield { start: userStart, end: userStart + token.length, rule: 'token in a URL' };
    return;
  }
  const user = matchSticky(USER, text, userStart)?.[1];
  if (user === undefined) return;
  const start = USER.lastIndex;
  const rest = readRestOfUrl(text, schemeEnd, start);
  const password = rest.slice(0, findPasswordLength(rest)) || readPasswordWithSpaces(text, schemeEnd, start);
  // A password that repeats the user on a local host, as in `guest:guest@db`, is a default.
  const isDefault = password === user && /^@[\w-]+(?![\w.-])/.test(rest.slice(password.length));
  const isWebUrl = matchSticky(WEB_SCHEME, text, schemeEnd) !== null;
  if (!isDefault && isLiteralPassword(password.slice(0, 512)) && !isPortOrPath(user, password, isWebUrl))
    yield { start, end: start + password.length, rule: PASSWORD_RULE };
}

/** Reads from `start` to the next space or URL, or to the end of the string literal that holds the URL. */
function readRestOfUrl(text: string, schemeEnd: number, start: number): string {
  const prefix = getLinePrefix(text, schemeEnd);
  const quote = /(["'`])[\w+:.-]*$/.exec(prefix)?.[1] ?? findUnclosedQuote(prefix);
  const limit = Math.min(text.length, start + MAX_USER_INFO_LENGTH);
  let end = start;
  while (end < limit && text.charCodeAt(end) > SPACE && (text[end] !== quote || text[end - 1] === '\\')) {
    if (text[end] === ':' && matchSticky(SCHEME_END, text, end)) break;
    end++;
  }
  return text.slice(start, end);
}

/** Reads a password with spaces. Prose after a URL may end in an email address, so more than a host must follow. */
function readPasswordWithSpaces(text: string, schemeEnd: number, start: number): string {
  const [, password = '', next = ''] = matchSticky(PASSWORD_WITH_SPACES, text, start) ?? [];
  if (!password || password.includes('://') || PORT.test(password.replace(/\.? /, '/'))) return '';
  const isWholeString = /(["'`])[\w+:.-]*$/.exec(getLinePrefix(text, schemeEnd))?.[1] === next;
  return isWholeString || /^[/:]/.test(next) ? password : '';
}

/** Returns the offset of the `@` that ends the password, which may itself contain `@`, or 0 if there is none. */
function findPasswordLength(rest: string): number {
  let length = 0;
  HOST.lastIndex = 0;
  for (let match = HOST.exec(rest); match; match = HOST.exec(rest)) {
    const skipped = rest.slice(length, match.index);
    if (length > 0 && (QUERY_PARAMETER.test(skipped) || /^@[a-z\d-]+\/(?:[\w.-]+\/)*$/.test(skipped))) break;
    length = match.index;
    if (length > 0 && match[1]) break;
  }
  return length;
}

function isLiteralPassword(password: string): boolean {
  if (password === '' || CODE_SYNTAX.test(password)) return false;
  if (matchesGeneratedPassword(password)) return true;
  const isReference = /^["']?(?:\$\w+|\$?\{.*\}|%[a-z(]\w*\)?s?|:\w+)["']?$/.test(password);
  if (isReference) return !isPlaceholder(password) && looksGenerated(password.replace(/\W/g, ''));
  // A generated password may contain the brackets of a template by chance.
  const literalPart = password.replace(TEMPLATE_PART, '');
  return !isPlaceholder(password) || (/[{<(]/.test(password) && looksGenerated(literalPart));
}

/** Whether what seems to be `user:password` is a host with a port or a path, as in `localhost:4873/@scope`. */
function isPortOrPath(user: string, password: string, isWebUrl: boolean): boolean {
  // A repository, as in `ssh://git@host:team/app.git@v1`, or a drive, as in `file://C:/`.
  if (user.startsWith('git@')) return password.includes('/');
  if (/^[A-Z]$/.test(user) && /^[/\\]/.test(password)) return true;
  if (!PORT.test(password)) return false;
  if (QUERY_PARAMETER.test(password) || /^(?:[\w-]+\.[\w.-]+|localhost)$/.test(user)) return true;
  return isWebUrl ? !/^\d+[?#]\w+$|[!^*]/.test(password) : /^[^/]+\/[a-z\d_./-]*$/.test(password);
}
