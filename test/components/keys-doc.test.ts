import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LEGEND } from '../../components/keys/help.js';
import { KEY_TABLE } from '../../components/keys/table.js';

const PAGE = '../../docs/keys.md';
const NAMES = { pgup: 'PgUp', pgdn: 'PgDn' };

const capitalize = (word) => NAMES[word] ?? word[0].toUpperCase() + word.slice(1);
const formatKey = (key) => `\`${key.length === 1 ? key : key.split('-').map(capitalize).join('-')}\``;
const table = (head, rows) =>
  [
    `| ${head} |`,
    '|---|---|',
    ...rows.map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`),
  ].join('\n');

const keyTables = KEY_TABLE.map(({ title, bindings }) => {
  const rows = bindings.map(({ keys, description, onlyInMode }) => [
    keys.map(formatKey).join(' '),
    onlyInMode === 'select' ? `In \`select\`: ${description.toLowerCase()}` : description,
  ]);
  return `### ${title}\n\n${table('Key | Action', rows)}`;
});
const signs = table(
  'Symbol | Meaning',
  LEGEND.map(([{ text }, meaning]) => [`\`${text}\``, meaning]),
);

// After a change to the tables, `npx vitest run keys-doc --update` rewrites the page.
test('docs/keys.md matches the key table and the legend', async () => {
  const page = readFileSync(new URL(PAGE, import.meta.url), 'utf8');
  const [, before] = /^([\s\S]*?)## Keys\n/.exec(page);
  await expect(`${before}## Keys\n\n${keyTables.join('\n\n')}\n\n## Legend\n\n${signs}\n`).toMatchFileSnapshot(PAGE);
});

test('no binding is shadowed by an earlier one in all of its contexts', () => {
  const taken = new Set();
  const hidden = KEY_TABLE.flatMap(({ contexts, bindings }) =>
    bindings.flatMap(({ keys, onlyInMode, description, when }) =>
      keys.flatMap((key) => {
        const uses = contexts.flatMap((context) =>
          (onlyInMode ? [onlyInMode] : ['pane', 'select']).map((mode) => `${mode} ${context} ${key}`),
        );
        const free = uses.filter((use) => !taken.has(use));
        for (const use of when ? [] : free) taken.add(use);
        return free.length === 0 ? [`${key}: ${description}`] : [];
      }),
    ),
  );
  expect(hidden).toEqual([]);
});
