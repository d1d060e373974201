import { tryOrUndefined } from '../../base/try-or-undefined.js';

/** One `@@name` in a prompt. */
export interface PromptMention {
  /** What the user most likely meant: the word without the punctuation or the text in another script that follows it. */
  name: string;
  /** Each place where the name could end, the longest spelling first. */
  spellings: string[];
  /** Whether it may be pasted code, such as a SQL variable. If so, it is not reported when it matches nothing. */
  mayBeCode: boolean;
}

const MAX_WORD_LENGTH = 500;
const MAX_SPELLINGS = 40;

const FENCE = /^[ \t>]*(`{3,}|~{3,}(?!~))[^\n`]*\n[\s\S]*?(?:^[ \t>]*\1[`~]*[ \t]*$|$(?![\s\S]))/gm;
const CODE_SPAN = /(?<!`)(`{1,10})(?!`)(?:[^\n]|\n(?!\s*\n))*?(?<!`)\1(?!`)/g;
/** A hunk header, wherever it starts in its line, with its line counts and all lines that could belong to the hunk. */
const HUNK = /@@ ?-\d+(?:,(\d+))? [-+]\d+(?:,(\d+))?.*((?:\n[-+ \\].*)*)/g;
const NAME_IN_BACKTICKS = /(?<![`\w@])@@`([^`"\n]{1,500})`/g;
const MENTION =
  /(?<![A-Za-z\d@\\]|[A-Za-z\d]_{1,2})@@(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|[“‘「『]([^”’」』\n]{1,500})[”’」』]|(?!@)((?:\\ |(?!@@)\S)+))/g;

/** An assignment to a Ruby class variable, a Prisma attribute, and a variable in a SQL statement. */
const CODE_STATEMENTS = [
  /(?:^|;)[ \t]{0,80}@@(\w+) ?(?:(?:[-+*/|&]|\|\||&&)?=(?!=)|<<)/gm,
  /^[ \t]{0,80}@@(id|index|unique|map|schema|fulltext)\(/gm,
  /\b(?:SELECT|SET|IF|WHILE|PRINT|RETURN)[ (]{1,4}@@(\w+)/g,
];
/** Names that SQL Server, MySQL, JavaScript and Redux write with `@@`. */
const BUILT_IN_NAME =
  /^(?:rowcount|trancount|fetch_status|servername|spid|datefirst|nestlevel|procid|sql_mode|autocommit|iterator|asyncIterator|toPrimitive|toStringTag|species|(?:global|session)\.\w+|redux\/.*)$/i;
const BUILT_IN_UPPER_CASE_NAME = /^(?:ERROR|IDENTITY|VERSION|LANGUAGE|OPTIONS|INIT)$/;
/** A variable as Ruby and SQL spell them, perhaps with method calls, as opposed to a path, a type or `camelCase`. */
const VARIABLE = /^(?:[a-z\d_]+|[A-Z\d_]+)(?:\.\w+)*$/;
/** A line that ends as a statement does, or that is indented and is neither a list item nor starts with the mention. */
const CODE_LINE = /[;{]\s*$|^(?:\t| {2})\s*(?![-*•]\s|\d+[.)]\s|@@)\S/;

/** Punctuation that can follow a name without a space. `/`, `.`, `#`, `:` and a single `-` are part of names. */
const SEPARATOR = /[,;!?()<>[\]{}"'=|]|--/g;
/** Punctuation outside ASCII, or the start of another script after a Latin letter or a digit. */
const SCRIPT_CHANGE = /(?!\p{ASCII})[\p{P}\p{S}\p{Cf}]|(?<=[\p{sc=Latin}\d)])(?!\p{sc=Latin})\p{L}/gu;
/** A letter of a script that is written without spaces, or that attaches particles to a word. */
const UNSPACED_LETTER = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/gu;
/** Some terminals paste a dropped file as a URL. */
const FILE_URL = /^file:\/\/(\/.*)/;
/** The colon in `cart.ts:total`. */
const COLON_BEFORE_SYMBOL = /^([^:#]+\.\w+):(?=[A-Za-z_$])/;
const TRAILING_PUNCTUATION = /(?:['’]s|\(\)|[.,;:!?)\]}'"’”*_>/~-])$/;

/** Finds the distinct `@@name` mentions of a prompt, except those in code blocks, diffs and pasted statements. */
export function parsePromptMentions(prompt: string): PromptMention[] {
  const prose = prompt
    .replace(/\r\n?/g, '\n')
    .replaceAll('＠＠', '@@')
    .replace(FENCE, '')
    .replace(NAME_IN_BACKTICKS, '@@"$1"')
    .replace(CODE_SPAN, ' ')
    .replace(HUNK, (_, removed = '1', added = '1', body) => skipHunkLines(body, Number(removed), Number(added)));
  const variables = new Set(CODE_STATEMENTS.flatMap((pattern) => Array.from(prose.matchAll(pattern), (m) => m[1])));
  const isAboutClassVariables = /\bclass var/i.test(prose);
  const mentions = new Map<string, PromptMention>();
  for (const line of prose.split('\n').filter((text) => text.includes('@@'))) {
    const isCodeLine = CODE_LINE.test(line.trimEnd());
    for (const [, double, single, curly, word = ''] of line.matchAll(MENTION)) {
      const quoted = double ?? single ?? curly;
      if (mentions.has(quoted ?? word) || variables.has(/^\w+/.exec(word)?.[0])) continue;
      const { name, spellings } = quoted ? { name: quoted, spellings: [quoted] } : splitWord(word);
      const isBuiltIn = BUILT_IN_NAME.test(name) || BUILT_IN_UPPER_CASE_NAME.test(name);
      const mayBeCode = !quoted && (isBuiltIn || ((isCodeLine || isAboutClassVariables) && VARIABLE.test(name)));
      if (spellings.length > 0) mentions.set(quoted ?? word, { name, spellings, mayBeCode });
    }
  }
  return [...mentions.values()];
}

/** Returns the text after a hunk's lines. A list item that follows a pasted diff looks like one more of them. */
function skipHunkLines(body: string, oldCount: number, newCount: number): string {
  const left = { old: oldCount, new: newCount };
  const rest = body.split('\n').filter(([sign]) => {
    if (left.old <= 0 && left.new <= 0) return true;
    if (sign === ' ' || sign === '-') left.old--;
    if (sign === ' ' || sign === '+') left.new--;
    return false;
  });
  return `\n${rest.join('\n')}`;
}

/** Lists the ways to read the text between `@@` and the next space as a name followed by other text. */
function splitWord(written: string): Pick<PromptMention, 'name' | 'spellings'> {
  // A terminal escapes the spaces and parentheses of a dropped file.
  const word = written
    .slice(0, MAX_WORD_LENGTH)
    .replace(written.includes('\\ ') ? /\\([ ()[\]&'])/g : /\\( )/g, '$1')
    .replace(FILE_URL, (_, path) => tryOrUndefined(() => decodeURIComponent(path)) ?? path)
    .replace(COLON_BEFORE_SYMBOL, '$1#');
  const cutBefore = (pattern: RegExp): string[] =>
    Array.from(word.matchAll(pattern), ({ index }) => word.slice(0, index))
      // The rest of a misspelled path is not other text, so its folder is not what the user meant.
      .filter((start) => !/[\\/#]$/.test(start) || /^(?!\p{ASCII})\p{P}/u.test(word.slice(start.length)))
      .slice(0, MAX_SPELLINGS);
  const beforeOtherScript = cutBefore(SCRIPT_CHANGE);
  const starts = [word, ...beforeOtherScript, ...cutBefore(SEPARATOR), ...cutBefore(UNSPACED_LETTER)];
  const spellings = [...new Set(starts.flatMap(listWithoutTrailingPunctuation))]
    // `src*` would be a pattern, although the user only ended an emphasis.
    .filter((spelling) => /[\p{L}\p{N}]/u.test(spelling) && !/[^/*]\*+$/.test(spelling))
    .sort((a, b) => b.length - a.length);
  const likeliest = (beforeOtherScript[0] || word).replace(/(?<=\w)[,;(<=[](?![^/]*\/).*/, '');
  return { name: listWithoutTrailingPunctuation(likeliest).at(-1) ?? word, spellings };
}

/** Returns the text, and then the text with one more closing punctuation mark removed each time. */
function listWithoutTrailingPunctuation(text: string): string[] {
  const shortened = new Set([text]);
  for (const last of shortened) if (shortened.size < 8) shortened.add(last.replace(TRAILING_PUNCTUATION, ''));
  return [...shortened];
}
