import { matchSticky, type SecretFinding } from './scanning.js';
import { isMixedValue, isPlaceholder } from './values.js';
import type { WordOccurrence } from './word-search.js';

/** A list in which each password follows a user's name, so that no name suggests a secret. */
interface UserListFormat {
  /** Tried at the anchor, and matches up to the first entry. Its group, if it has one, is the indentation of the list's key. */
  start: RegExp;
  /** Matches one entry up to the end of its password. The groups are its indentation, the user and the password. */
  entry: RegExp;
}

const YAML_KEY = String.raw`(?<=^( {0,40}))\w+:`;
const LINE_BREAKS = String.raw`[^\n]{0,200}\n(?:[ \t]{0,40}(?:#[^\n]{0,200})?\n){0,8}`;

const FORMATS: ReadonlyMap<string, UserListFormat> = new Map(
  Object.entries({
    // The web config of Prometheus and its exporters.
    basic_auth_users: [
      YAML_KEY,
      String.raw`${LINE_BREAKS}( {1,44})["']?([\w.@-]{1,80})["']?: {1,8}["']?([^\s"']{4,256})`,
    ],
    // cloud-init.
    'chpasswd:': [
      String.raw`${YAML_KEY}\n(?: {1,44}expire: \w{1,5}\n)? {1,44}list:`,
      String.raw`${LINE_BREAKS}( {1,44})(?:- )?["']?([\w.-]{1,80}):([^\s"']{4,256})`,
    ],
    // Apache Shiro.
    '[users]': [String.raw`^\[users\]`, String.raw`${LINE_BREAKS}()([\w.@-]{1,80}) {0,20}= {0,20}([^\s,]{4,256})(?=,)`],
    // Kafka's and ZooKeeper's JAAS configs.
    'LoginModule required': ['LoginModule required', String.raw`[^;]{0,300}?()\buser_([\w.-]{1,80})="([^\s"]{4,256})`],
    SFTP_USERS: [`SFTP_USERS(?:=|: )["']?`, String.raw`(?::[\w:,/-]{0,80})? ?()([\w.-]{1,80}):([^\s:"']{4,256})`],
  }).map(([anchor, [start = '', entry = '']]) => [
    anchor,
    { start: new RegExp(start, 'my'), entry: new RegExp(entry, 'y') },
  ]),
);

/** The words that `findUserListPasswords` starts from. */
export const USER_LIST_ANCHORS: readonly string[] = [...FORMATS.keys()];

/** Finds the passwords, and the hashes of passwords, in the lists of users that servers are configured with. */
export function* findUserListPasswords(text: string, anchors: readonly WordOccurrence[]): Generator<SecretFinding> {
  let end = 0;
  for (const { at, word } of anchors) {
    const format = FORMATS.get(word);
    const start = at >= end && format && matchSticky(format.start, text, at);
    if (!format || !start) continue;
    end = at + start[0].length;
    for (;;) {
      const [entry, indent = '', user, password = ''] = matchSticky(format.entry, text, end) ?? [];
      if (entry === undefined || indent.length <= (start[1]?.length ?? -1)) break;
      end += entry.length;
      if (password !== user && !isPlaceholder(password) && (password.length >= 8 || isMixedValue(password)))
        yield { start: end - password.length, end, rule: 'password in a list of users' };
    }
  }
}
