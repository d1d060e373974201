import { expect, test } from 'vitest';
import { locateAnchoredLines } from '../../src/picks/anchor.js';
import { createLineAnchor } from '../../src/picks/anchor-format.js';

// In these texts, `»` marks the anchored lines before an edit, and where they must be found after it.
const CHECK = "  if (!row.mayRead(user)) throw new Error('denied');";
const reader = (name, check = CHECK, padding = []) =>
  [
    `export function ${name}(id) {`,
    ...padding,
    '  const row = table.get(id);',
    check,
    '  audit.record(row.owner);',
    ...padding,
    '  return row.value;',
    '}',
    '',
  ]
    .filter((line) => line !== null)
    .join('\n')
    .concat('\n');
const [A, B, C, D] = ['readDraft', 'readInvoice', 'readPayment', 'readRefund'].map((name) => reader(name));
const noted = (name, padding) => reader(name, `»${CHECK}`, padding);
const unique = (name, mark) => reader(name, `${mark}${CHECK}\n  limit(5);`);
const method = (name, mark = '') => `public Row ${name}(id)\n{\n  lock();\n${mark}  return get(id);\n}\n\n`;
const titled = (title, body) => `it('${title}', () => {\n${body}\n  close();\n});\n`;
const markAll = (text) => `${text.trimEnd().replace(/^/gm, '»')}\n\n`;
const LONG = Array.from({ length: 80 }, (_, at) => `  step(${at});`);
const view = (name, mark = '') => `${mark}@login_required\ndef ${name}(request):\n    return render(request)\n\n\n`;
const item = (name, mark = '') => `  {\n${mark}    "enabled": true,\n    "name": "${name}"\n  },\n`;
const inClass = (name, body) => `class ${name} {\n${body.replace(/^(»?)(?=.)/gm, '$1  ')}}\n`;

function findMarkedRange(text) {
  const marked = text.split('\n').flatMap((line, at) => (line.startsWith('»') ? at + 1 : []));
  return marked.length > 0 ? [marked[0], marked.at(-1)] : undefined;
}

test.each([
  ['the first look-alike is deleted', noted('x') + B + C, B + C],
  ['the middle one is deleted', A + noted('x') + C, A + C],
  ['the last one is deleted', A + B + noted('x'), A + B],
  ['one of two is deleted', noted('x') + B, B],
  ['two are deleted', A + noted('x') + C + D, A + D],
  ['it is deleted and another is appended', noted('x') + B + C, B + C + D],
  ['it is deleted and the rest are reordered', A + noted('x') + C + D, D + C + A],
  ['only the line is deleted', A + noted('x') + C, A + reader('x', null) + C],
  ['the line is deleted and a look-alike follows', noted('x') + C, reader('x', null) + B + C],
  ['the function is copied and the line is deleted', noted('x'), reader('x', null) + B],
  ['a unique line is deleted with its function', reader('x', '»  limit(5);') + B, B],
  ['a long function is deleted', noted('x', LONG) + reader('y', CHECK, LONG), reader('y', CHECK, LONG)],
  ['a long last function is deleted', reader('y', CHECK, LONG) + noted('x', LONG), reader('y', CHECK, LONG)],
  ['a whole anchored function is deleted', A + markAll(B) + C, A + C],
  [
    'its class is deleted',
    inClass('One', noted('read')) + inClass('Two', reader('read')),
    inClass('Two', reader('read')),
  ],
  [
    'its method is deleted',
    inClass('One', noted('read')) + inClass('Two', reader('read')),
    inClass('One', '') + inClass('Two', reader('read')),
  ],
  ['a decorated function is deleted', view('a') + view('b', '»') + view('c'), view('a') + view('c')],
  ['a decorated function is deleted whole', view('a') + markAll(view('b')) + view('c'), view('a') + view('c')],
  ['a list item is deleted', `[\n${item('a')}${item('b', '»')}${item('c')}]`, `[\n${item('a')}${item('c')}]`],
  [
    'a short line turns up in new code',
    `${A}function x() {\n»  return null;\n}\n`,
    `function y() {\n  z();\n  return null;\n}\n${LONG.join('\n')}\n${A}`,
  ],
  ['a look-alike takes its place', A + noted('x') + C, A + B + C],
  ['a look-alike takes the place of a whole anchored function', A + markAll(D) + C, A + B + C],
  ['a look-alike takes the place of its method', method('x', '»') + method('y'), method('z') + method('y')],
  ['similar code takes the place of the only function', noted('x'), B.replace('row.value', 'row.total')],
  ['a look-alike takes the place of a decorated function', view('a') + view('b', '»'), view('a') + view('c')],
  ['a look-alike takes the place of a list item', `[\n${item('a')}${item('b', '»')}]`, `[\n${item('a')}${item('c')}]`],
  [
    'its branch is copied in front of it',
    'function f() {\n  start();\n»  report({\n    code: 1,\n  });\n}\n',
    'function f() {\n  start();\n  report({\n    code: 2,\n  });\n  report({\n    code: 1,\n  });\n}\n',
  ],
  [
    'a look-alike takes the place of a decorated method',
    inClass('Views', view('a') + view('b', '»')),
    inClass('Views', view('a') + view('c')),
  ],
  ['the file is replaced', noted('x'), LONG.slice(0, 7).join('\n')],

  ['an earlier look-alike is deleted', A + noted('x') + C, noted('x') + C],
  ['a later look-alike is deleted', A + noted('x') + C, A + noted('x')],
  ['a look-alike is inserted above', noted('x') + C, A + noted('x') + C],
  ['the function is renamed', A + unique('x', '»') + C, A + unique('y', '»') + C],
  ['the first function is renamed', unique('x', '»') + C, unique('y', '»') + C],
  ['the function gets a parameter', A + noted('x') + C, A + noted('x').replace('(id)', '(id, user)') + C],
  ['its class is renamed', inClass('One', noted('x') + C), inClass('Two', noted('x') + C)],
  [
    'its test gets a new title and a new line',
    titled('saves', '»  save(1);'),
    titled('stores', '  open();\n»  save(1);'),
  ],
  [
    'its signature is wrapped',
    method('x', '»') + method('y'),
    method('x', '»').replace('(id)', '(\n  id,\n)') + method('y'),
  ],
  ['the function moves down', A + noted('x') + C + D, A + C + D + noted('x')],
  ['the function moves up', A + C + noted('x') + D, noted('x') + A + C + D],
  ['the line is rewritten', A + noted('x') + C, A + reader('x', '»  assertReadable(row);') + C],
  ['the function is copied', noted('x'), A + noted('x') + B],
  ['the function is copied and the line is rewritten', noted('x'), A + reader('x', '»  check();')],
  [
    'lines are inserted above it',
    A + noted('x') + C,
    A + reader('x', `  if (a) {\n    audit.record(row.owner);\n  }\n»${CHECK}`) + C,
  ],
  ['many lines are inserted above it', A + noted('x') + C, A + reader('x', `${LONG.join('\n')}\n»${CHECK}`) + C],
  ['a long function moves', noted('x', LONG) + reader('y', CHECK, LONG), reader('y', CHECK, LONG) + noted('x', LONG)],
  ['a decorated function moves', view('a') + view('b', '»') + view('c'), view('a') + view('c') + view('b', '»')],
  ['it is indented into a class', A + noted('x'), A + inClass('Store', noted('x'))],
  ['the line is extracted', noted('x'), `${reader('x', '  check(row);')}function check(row) {\n»${CHECK}\n}\n`],
  [
    'a long range grows',
    A + markAll(reader('x', CHECK, LONG)) + C,
    A + markAll(reader('x', `${CHECK}\n  more();`, LONG)) + C,
  ],
  ['a look-alike is appended', `${A}»${CHECK}\n`, `${A}»${CHECK}\n\n${B}${CHECK}\n`],
  ['the only line is rewritten', '»one\n', '»two\n'],
])('an anchor is right after %s', (_, before, after) => {
  const range = findMarkedRange(before);
  const anchor = createLineAnchor(before.replaceAll('»', ''), range);
  expect(locateAnchoredLines(after.replaceAll('»', ''), range, anchor)).toEqual(findMarkedRange(after));
});

test.each(['', 'nonsense', 'above::', 'below:x:7!', 'above:1:999999999!----'])(
  'the damaged anchor %j finds nothing',
  (anchor) => {
    expect(locateAnchoredLines(A, [3, 3], anchor)).toBeUndefined();
  },
);

test('an anchor that an earlier release stored still follows its lines', () => {
  const before = Array.from({ length: 20 }, (_, at) => `const step${at} = ${at};\n`).join('');
  const stored = 'dlm6ptogn546buxgeosm2gm0q3j2wfc423fyhww0----------------';
  expect(locateAnchoredLines(`// new\n\n${before}`, [17, 18], stored)).toEqual([19, 20]);
  expect(locateAnchoredLines(before.replace(/.*step1[67].*\n/g, ''), [17, 18], stored)).toBeUndefined();
});
