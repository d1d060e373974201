import { getBaseName, getExtension } from '../base/paths.js';
import type { Strictness } from './names.js';

/**
 * How a file writes the value after a secret-like name.
 * - `code`: only a quoted value is a literal.
 * - `settings`: a bare word is a literal too.
 * - `shell`: likewise, but it ends at a space, and `$` expands.
 * - `prose`: text that may quote any of the above.
 * - `labels`: translations and lockfiles, where the value is a caption or a version.
 */
export type ValueSyntax = 'code' | 'settings' | 'shell' | 'prose' | 'labels';

/** How to scan one file for secrets: its value syntax, extension, whether it is source or config, and strictness. */
export interface SecretScanProfile {
  syntax: ValueSyntax;
  /** Lowercase, and ignoring a suffix such as `.example`. */
  extension: string;
  isSource: boolean;
  isConfig: boolean;
  /** The lowest strictness for any name. It is higher in tests and samples, which are full of made-up passwords. */
  minStrictness: Strictness;
}

const toExtensionSet = (list: string): Set<string> => new Set(list.split(' ').map((extension) => `.${extension}`));

const SOURCE_EXTENSIONS = toExtensionSet(
  'ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi rb go rs java kt kts scala groovy gradle c h cc cpp cxx hpp ' +
    'hh hxx cs fs vb php swift m mm dart lua pl pm ex exs erl hs ml clj zig r jl sql tf hcl nix proto graphql ps1 psm1 bicep sol cljs fsx',
);
const DATA_EXTENSIONS = toExtensionSet(
  'json jsonc json5 jsonl ipynb toml tfvars xml csproj plist har html htm xhtml css scss snap',
);
const SETTINGS_EXTENSIONS = toExtensionSet('yml yaml ini cfg conf cnf config properties service env npmrc xcconfig');
const SHELL_EXTENSIONS = toExtensionSet('sh bash zsh ksh fish bat cmd mk dockerfile');
const SHELL_NAME = /^(?:dockerfile|containerfile|(?:gnu)?makefile|procfile|justfile|\.(?:bash|zsh|z?profile|envrc))/;
const SETTINGS_NAME = /^\.?env(?:$|[._-])|^\.\w+rc$|^\.?(?:credentials|config|secrets|gitconfig)$/;
const EXAMPLE_SUFFIX = /\.(?:example|sample|template|tmpl|tpl|dist|j2|erb|in|bak|old|orig|local)$/;
const LOCKFILE = /[.-]lock(?:\.json|\.yaml)?$|^go\.sum$|^npm-shrinkwrap\.json$/;
const TRANSLATION = /(?:^|\/)(?:_?locales?|i18n|l10n|lang|translations?)\/|\.(?:po|pot|resx|xlf|arb|strings)$/;
const MESSAGE_BUNDLE = /^(?:messages(?:_\w+)?\.properties|strings\.xml)$/;

/** Matches a folder or file named like `en`, `pt-BR` or `zh_Hans`. */
const LOCALE_CODE = /\/(?!db|io|js|ts|py|go)[a-z]{2}(?:[_-][a-z]{2,4})?[/.]/;
const TEST_FOLDER = /(?:^|[/._-])(?:tests?|specs?|e2e|cypress|testdata|fixtures|factories|mocks)_{0,2}\/|[a-z]Tests?\//;
const TEST_NAME = /(?:^|[._-])(?:tests?|spec|cy|stories)\.\w+$|^test_|^conftest\.|[a-z\d](?:Tests?|Spec|IT)\.\w+$/;
const SAMPLE_NAME = /(?:^|[._-])(?:example|sample|template|dist)(?:$|\.)/;

/** Infers a file's secret scan settings (value syntax, source or config, strictness) from its path and first line. */
export function getSecretScanProfile(path: string, text: string): SecretScanProfile {
  const lower = path.toLowerCase();
  const name = getBaseName(lower).replace(EXAMPLE_SUFFIX, '');
  const extension = getExtension(name);
  const isSource = SOURCE_EXTENSIONS.has(extension);
  const isTranslation = TRANSLATION.test(lower) && (!isSource || LOCALE_CODE.test(lower));
  const syntax =
    isTranslation || LOCKFILE.test(name) || MESSAGE_BUNDLE.test(name) ? 'labels' : detectValueSyntax(lower, name, text);
  const isConfig = syntax === 'settings' || syntax === 'shell' || /settings|config|secret|credential/.test(name);
  return { syntax, extension, isSource, isConfig, minStrictness: getMinStrictness(path, syntax) };
}

function getMinStrictness(path: string, syntax: ValueSyntax): Strictness {
  const name = getBaseName(path);
  if (syntax === 'labels') return 'generated';
  // The settings files of tests may hold the credentials of a real server.
  if (syntax === 'settings' && TEST_FOLDER.test(path)) return 'mixed';
  if (syntax !== 'settings' && (TEST_FOLDER.test(path) || TEST_NAME.test(name))) return 'generated';
  return SAMPLE_NAME.test(name) ? 'mixed' : 'password';
}

function detectValueSyntax(path: string, name: string, text: string): ValueSyntax {
  const extension = getExtension(name);
  if (SOURCE_EXTENSIONS.has(extension) || DATA_EXTENSIONS.has(extension)) return 'code';
  if (SHELL_EXTENSIONS.has(extension) || SHELL_NAME.test(name)) return 'shell';
  if (text.startsWith('#!')) return /^#!.{0,40}sh\b/.test(text) ? 'shell' : 'code';
  const isSettings =
    SETTINGS_EXTENSIONS.has(extension) || SETTINGS_NAME.test(name) || /(?:group|host)_vars\//.test(path);
  return isSettings ? 'settings' : 'prose';
}

/** Whether a path has the extension of a programming language. */
export function hasSourceExtension(path: string): boolean {
  return SOURCE_EXTENSIONS.has(getExtension(path).toLowerCase());
}
