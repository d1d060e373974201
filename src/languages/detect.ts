import { extensionOf, nameOf } from '../base/paths.js';
import type { Language } from './language.js';
import { LANGUAGES } from './table.js';

const BY_EXTENSION = tabulate((language) => language.extensions);
const BY_FILE_NAME = tabulate((language) => language.fileNames);
const BY_INTERPRETER = tabulate((language) => language.interpreters);
const BY_ID = tabulate((language) => [language.id]);

/** The language of a file, by its name or, for a script without an extension, by its first line. */
export function languageOf(path: string, text?: string): Language | undefined {
  const extension = extensionOf(path);
  const named = BY_FILE_NAME.get(nameOf(path)) ?? languageOfExtension(extension);
  return named ?? (extension === '' && text?.startsWith('#!') ? BY_INTERPRETER.get(interpreterOf(text)) : undefined);
}

export function languageOfExtension(extension: string): Language | undefined {
  return BY_EXTENSION.get(extension) ?? BY_EXTENSION.get(extension.toLowerCase());
}

export function languageById(id: string | undefined): Language | undefined {
  return BY_ID.get(id ?? '');
}

export function familyOf(language: Language): string {
  return language.family ?? language.id;
}

function interpreterOf(text: string): string {
  const words = (text.slice(2, 200).split('\n')[0] ?? '').trim().split(/\s+/).map(nameOf);
  const program = words.find((word) => word !== 'env' && !word.startsWith('-') && !word.includes('='));
  return program?.replace(/[\d.]+$/, '') ?? '';
}

function tabulate(keysOf: (language: Language) => readonly string[] | undefined): Map<string, Language> {
  return new Map(LANGUAGES.flatMap((language) => (keysOf(language) ?? []).map((key) => [key, language] as const)));
}
