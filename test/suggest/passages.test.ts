import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { computeDensities } from '../../src/suggest/passages/density.js';
import { splitIntoPassages } from '../../src/suggest/passages/split.js';
import { makeProject } from '../support/project.js';

const createFiller = (name, lines = 40) =>
  `export function ${name}(rows: number[]) {\n${'  rows.push(rows.length * 31 + 7, rows.length - 2);\n'.repeat(lines)}}\n\n`;
const createFillers = (prefix, count) =>
  Array.from({ length: count }, (_, at) => createFiller(`${prefix}${at}`)).join('');
const REFUND = 'export function refundOrder() {\n  return "voucher expired";\n}\n\n';
const BIG = `${createFillers('sort', 30)}${REFUND}${createFillers('group', 30)}`;
const REFUND_LINE = BIG.split('\n').indexOf('export function refundOrder() {') + 1;

const includesLine = ({ lines }, line) => lines.some(([start, end]) => start <= line && line <= end);
const sumTokens = (files) => files.reduce((sum, { tokens }) => sum + tokens, 0);

describe('passage selection', () => {
  test('sends the relevant function of a large file, and stays far below the budget', () => {
    const project = makeProject({ 'big.ts': BIG });
    const [file] = project.json('suggest', 'refundOrder accepts an expired voucher', '--apply').files;
    expect(file.symbols[0]).toBe('refundOrder');
    expect(file.excerpts).toContain('refundOrder');
    expect(includesLine(file, REFUND_LINE + 1)).toBe(true);
    expect(project.context()).toContain('return "voucher expired"');
    expect(project.json('show').tokens).toBeLessThan(6000);
  });

  test('picks a range that is exactly one symbol by its name', () => {
    const project = makeProject({ 'big.ts': BIG });
    const [file] = project.json('suggest', 'voucher expired', '--tokens', '100').files;
    expect(file).toMatchObject({ picks: ['big.ts#refundOrder'], lines: [[REFUND_LINE, REFUND_LINE + 2]] });
  });

  test('picks a document section by name, and a symbol named like a line range by its lines', () => {
    const project = makeProject({
      'guide.md': `# Guide\n\n${'Much is said of other things.\n'.repeat(200)}## Install\n\nRun the zeppelin.\nWait.\n`,
      'big.ts': `export function L9() {\n  return 'coupon';\n}\n${BIG}`,
    });
    const suggestPicks = (task) => project.json('suggest', task, '--tokens', '100').files[0].picks;
    expect(suggestPicks('zeppelin')).toContain('guide.md#Guide.Install');
    expect(suggestPicks('coupon')).toContain('big.ts#L1-3');
  });

  test('sends the function of a stack frame, even if no word matches it', () => {
    const project = makeProject({ 'src/big.ts': BIG });
    const [file] = project.json('suggest', 'RangeError\n    at x (/app/src/big.ts:500:3)', '--tokens', '1200').files;
    expect([474, 500, 515].map((line) => includesLine(file, line))).toEqual([true, true, true]);
  });

  test('prefers the code of a function to its long docstring', () => {
    const docstring = `    """\n${'    A voucher that has expired gets no refund from the shop.\n'.repeat(150)}    """\n`;
    const body = `${'    total = total + 1\n'.repeat(25)}    return voucher.expired\n`;
    const project = makeProject({ 'shop.py': `def refund(voucher, total):\n${docstring}${body}` });
    const [file] = project.json('suggest', 'expired voucher refund', '--tokens', '600').files;
    expect([includesLine(file, 179), includesLine(file, 80)]).toEqual([true, false]);
  });

  test('sends a small file whole, and passages of a file in an unsupported language', () => {
    const settings = Array.from({ length: 900 }, (_, at) => `limit_${at} = ${at * 37}\n`);
    settings[600] = 'voucher_grace_days = 3\n';
    const project = makeProject({ 'shop.ini': settings.join(''), 'voucher.ts': 'export const voucher = 1;\n' });
    const { files } = project.json('suggest', 'voucher grace days', '--tokens', '900', '--apply');
    const [small, plain] = ['voucher.ts', 'shop.ini'].map((path) => files.find((file) => file.path === path));
    expect(small).toMatchObject({ level: 'whole', lines: [[1, 1]], picks: ['voucher.ts'] });
    expect([includesLine(plain, 601), includesLine(plain, 100)]).toEqual([true, false]);
    expect(project.context()).toContain('voucher_grace_days = 3');
  });

  test('lists a weak match but does not send it, even with budget left', () => {
    const project = makeProject({
      'src/cart.ts': 'export const total = 1;\n',
      'src/notes.ts': `// total\n${createFiller('f')}`,
    });
    const { files } = project.json('suggest', 'the total in src/cart.ts', '--apply');
    expect(files[1]).toMatchObject({ path: 'src/notes.ts', tokens: 0, lines: [], picks: [] });
    expect(project.json('list').resources.map(({ name }) => name)).toEqual(['src/cart.ts']);
  });
});

describe('token cost', () => {
  const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.ts`, createFillers(name, 20)]));

  test('`tokens` is what the context grows by, and --tokens is a ceiling', () => {
    const project = makeProject(files);
    const before = project.json('show').tokens;
    const spent = sumTokens(project.json('suggest', 'push rows', '--tokens', '5000', '--apply').files);
    expect(spent).toBeGreaterThan(4000);
    expect(spent).toBeLessThanOrEqual(5000);
    expect(Math.abs(project.json('show').tokens - before - spent)).toBeLessThan(30);
  });

  test('suggestions fit the budget alongside identity files and other picks, and repeat unchanged', () => {
    const project = makeProject({
      ...files,
      '.codebuddy/SOUL.md': 'Be brief. '.repeat(300),
      'story.txt': 'once upon a time\n'.repeat(300),
    });
    project.ok('budget', '8000');
    project.ok('enable', 'story.txt');
    project.ok('suggest', 'push rows', '--apply');
    expect(project.context()).toContain('Be brief.');
    expect(project.context()).not.toContain('Reduced to fit');
    expect(project.json('show').tokens).toBeGreaterThan(6000);
    expect(project.ok('suggest', 'push rows', '--apply')).toContain('picked already');
  });

  test('reports when nothing fits in --tokens, and --tokens 0 is a usage error', () => {
    const project = makeProject(files);
    expect(project.ok('suggest', 'push rows', '--tokens', '2')).toContain('Nothing fits');
    expect(project.run('suggest', 'push rows', '--tokens', '0').status).toBe(2);
  });
});

test('the last passage of a file is worth more than its likelihood, but is not sent before the others', () => {
  const [likely, unlikely] = computeDensities([
    { likelihood: 0.9, cost: 100 },
    { likelihood: 0.1, cost: 100 },
  ]);
  expect(unlikely * 100).toBeGreaterThan(0.15);
  expect(likely).toBeGreaterThan(unlikely);
  expect((likely + unlikely) * 100).toBeCloseTo(1);
  const equal = computeDensities(Array.from({ length: 4 }, () => ({ likelihood: 0.25, cost: 100 })));
  expect(equal).toEqual(Array(4).fill(expect.closeTo(1 / 400, 6)));
});

test('every line is in exactly one passage, for any symbol ranges', () => {
  const arbitrarySymbol = (children) =>
    fc
      .record({
        kind: fc.constantFrom('function', 'class', 'constant', 'namespace'),
        startLine: fc.integer({ min: 1, max: 220 }),
        length: fc.nat(120),
        children,
      })
      .map(({ length, ...rest }) => ({ ...rest, name: 'x', signature: '', endLine: rest.startLine + length }));
  const symbols = fc.array(arbitrarySymbol(fc.array(arbitrarySymbol(fc.constant([])))));
  const lines = fc.array(fc.constantFrom('\n', '// a\n', 'a\n', '  a\n', '}\n'), { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(lines, symbols, (text, outline) => {
      const numbers = splitIntoPassages(text, outline).flatMap(({ start, end }) =>
        Array.from({ length: end - start + 1 }, (_, at) => start + at),
      );
      expect(numbers).toEqual(text.map((_, at) => at + 1));
    }),
    { seed: 7 },
  );
});
