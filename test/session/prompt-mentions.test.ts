import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { buildLateAnswer } from '../../src/agents/delivery/late-answer.js';
import { pickPromptMentions } from '../../src/session/prompt-mentions.js';
import { openProject } from '../support/workspace.js';

const declare = (name, lines = 1) => `export function ${name}() {\n${'  console.log(1234567);\n'.repeat(lines)}}\n`;
const FILES = {
  'src/basket.ts': `export class Basket {\n  sum() {\n    return 41;\n  }\n}\n${declare('weigh')}${declare('count')}`,
  'src/scales.ts': [...'ABCDEF'].map((name) => `export class ${name} { weigh() {} }\n`).join(''),
  'src/two.ts': 'export class One { tare() {} }\nexport class Two { tare() {} }\n',
  'src/post/index.ts': declare('print') + declare('render', 400) + declare('stamp'),
  'src/till/index.ts': declare('print') + declare('render', 400),
  'test/till.test.ts': declare('sum') + declare('stamp', 900),
  'app/[id]/page.tsx': declare('Page'),
  'lib/order.rb': 'class Order\n  @@placed = 0\n  def paid?\n    @@placed > 0\n  end\nend\n',
  'lib/税.py': 'def 计算():\n    pass\n',
  'my notes (old).md': 'notes\n',
  'caf.txt': 'text\n',
};

async function prompt(text, files = FILES) {
  const { session } = await openProject(files, { git: true });
  const messages = await pickPromptMentions(session, text);
  return { ...messages, picks: session.state.picks.map(({ name }) => name), session };
}

test.each([
  ['why is @@Basket.sum off? see (@@src/two.ts), @@stamp,@@Page', 4],
  ["is it @@weigh()'s fault, or **@@lib/*.rb**?", 2],
  ['compare @@weigh/@@count and\n  @@Page', 3],
])('every name in %j is picked', async (text, count) => {
  expect((await prompt(text)).picks).toHaveLength(count);
});

test('a name is picked beside any script and punctuation, in quotes and with escaped spaces', async () => {
  const { session } = await openProject(FILES);
  const cases = {
    'src/basket.ts': [
      '请看@@src/basket.ts然后解释',
      '@@basket.tsを説明して',
      '（＠＠basket.ts）',
      'ดู@@basket.tsหน่อย',
      '«@@basket.ts»',
      '@@`basket.ts` and `code`',
      '@@「basket.ts」は',
      'see _@@basket.ts_ and __@@basket.ts__',
      '@@ -1,2 +1 @@\n-@@a\n @@b\n- and then @@basket.ts',
    ],
    'src/basket.ts#weigh': [
      '@@weigh를 봐',
      'ما @@weigh؟',
      '@@weigh—why',
      '@@weigh(a, b)',
      '@@weigh…',
      'is it @@weigh?',
    ],
    'src/post': ['看@@src/post/，好吗', 'see @@src/post?'],
    'src/basket.ts#Basket.sum': ['@@basket.ts#sum为什么', '@@Basket::sum;', '@@src/basket.ts:sum'],
    'lib/税.py': ['请看@@lib/税.py的内容'],
    'lib/税.py#计算': ['请看@@计算的结果'],
    'lib/order.rb#Order.paid?': ['why is @@paid? false'],
    'app/[id]/page.tsx': ['see @@app/[id]/page.tsx, please'],
    'my notes (old).md': [
      '@@my\\ notes\\ \\(old\\).md.',
      '@@"my notes (old).md"',
      '@@“my notes (old).md”',
      `@@${pathToFileURL(session.root)}/my%20notes%20(old).md`,
    ],
  };
  for (const [name, texts] of Object.entries(cases)) {
    for (const text of texts) {
      await session.clear();
      expect(await pickPromptMentions(session, text), text).toEqual({
        forUser: [`Picked ${name}.`],
        forModel: '',
        pickNames: [name],
      });
    }
  }
});

test('the picks are one undo step, and a name that fails does not stop the rest', async () => {
  const { picks, session } = await prompt('Does @@weigh call @@nowhere, @@render or @@Basket.sum?');
  expect(picks).toEqual(['src/basket.ts#weigh', 'src/basket.ts#Basket.sum']);
  expect(session.state.picks.some(({ by }) => by)).toBe(false);
  await session.undo();
  expect(session.state.picks).toEqual([]);
});

describe('a name with several matches', () => {
  test.each([
    ['weigh', ['src/basket.ts#weigh']],
    ['print', ['src/post/index.ts#print', 'src/till/index.ts#print']],
    ['index.ts#print', ['src/post/index.ts#print', 'src/till/index.ts#print']],
    ['index.ts#stamp', ['src/post/index.ts#stamp']],
    ['two.ts#tare', ['src/two.ts#One.tare', 'src/two.ts#Two.tare']],
    ['sum', ['src/basket.ts#Basket.sum', 'test/till.test.ts#sum']],
  ])('@@%s picks %j', async (name, picks) => {
    expect(await prompt(`see @@${name}`)).toMatchObject({ picks, forModel: '' });
  });

  test('is listed for the user and the model if the matches are large', async () => {
    const { picks, forUser, forModel } = await prompt('see @@render');
    expect(picks).toEqual([]);
    for (const text of [forUser[0], forModel]) expect(text).toMatch(/post\/index\.ts#render.*till\/index\.ts#render/);
  });

  test('leaves out a large match in a test, and says so', async () => {
    const { picks, forModel } = await prompt('see @@stamp');
    expect(picks).toEqual(['src/post/index.ts#stamp']);
    expect(forModel).toContain('also matches test/till.test.ts#stamp');
  });
});

test.each([
  ['@@wiegh,', 'Did you mean weigh?'],
  ['@@Basket.summ', 'Did you mean Basket.sum'],
  ['@@Baskt.sum', 'Did you mean Basket.sum'],
  ['@@src/baskt.tsを見て', 'Did you mean src/basket.ts'],
  ['@@src/baskt.ts#sum', 'Did you mean src/basket.ts'],
  ['@@basket.ts#wigh.', 'Did you mean weigh?'],
  ['@@basket.ts:900', 'not a valid range'],
  ['@@src/不存在', 'No file or symbol has that name.'],
  ['@@caf.txté', 'Did you mean caf.txt?'],
  ['Steps:\n    then check @@Basket.summ', 'Did you mean Basket.sum'],
  ['Steps:\n    then check @@baskt.ts', 'Did you mean src/basket.ts'],
  ['@@zzzzzzzz', '@@zzzzzzzz was not sent.'],
])('%s picks nothing, and both are told %j', async (text, message) => {
  const told = expect.stringContaining(message);
  expect(await prompt(text)).toMatchObject({ picks: [], forUser: [told], forModel: told });
});

test.each(['@@vault/plan.ts', '@@plan.ts', '@@vault/plan.ts#open', '@@local.txt'])(
  'only the user is told why the hidden file of %s is not sent',
  async (text) => {
    const hidden = {
      '.aiignore': 'plan.ts',
      'vault/plan.ts': declare('open'),
      '.gitignore': 'local.txt',
      'local.txt': 'a',
    };
    const { picks, forUser, forModel } = await prompt(text, hidden);
    expect([picks, forUser]).toEqual([[], [expect.stringContaining('is skipped')]]);
    expect(forModel).toContain('was not sent');
    expect(forModel).not.toMatch(/vault|plan|local|ignore/);
  },
);

test('a withheld file is reported', async () => {
  const { picks, forUser } = await prompt('see @@.env', { '.env': 'A=1\n' });
  expect([picks, forUser]).toEqual([[], [expect.stringContaining('withheld')]]);
});

test('names past the limit are reported', async () => {
  const files = Object.fromEntries(Array.from({ length: 31 }, (_, at) => [`f${at}.txt`, 'a']));
  const { picks, forModel } = await prompt(`@@${Object.keys(files).join(' @@')}`, files);
  expect(picks).toHaveLength(30);
  expect(forModel).toContain('@@f30.txt');
});

test('code that contains @@ picks nothing and gets no message', async () => {
  const { session } = await openProject(FILES);
  for (const text of [
    '`@@weigh` and ``a ` @@weigh``\n```rb\n@@weigh\n```\n~~~\n@@weigh',
    'me@@host, me_@@host, @@, @@@x, @@. and \\@@weigh',
    '@@ -1,2 +1,2 @@weigh\n class A\n+  puts @@count\n',
    '> @@ -1 +1 @@weigh',
    'class A\n  @@count = 0\n  def a\n    puts @@count\n    @@total += 1\n    p @@other.size\n  end\nend',
    'why is @@placed nil?',
    'is the class variable @@seen shared?',
    'IF @@ROWCOUNT = 0 PRINT @@whatever',
    'why is @@rowcount zero, and @@ERROR or @@global.time_zone?',
    'model A {\n  @@index([a])\n  @@map("a")\n}',
    'where body @@ to_tsquery(1)',
  ])
    expect(await pickPromptMentions(session, text), text).toEqual({ forUser: [], forModel: '', pickNames: [] });
});

describe('while the index is being built', () => {
  async function promptWithoutIndex(text, waitMs) {
    const { session } = await openProject(FILES);
    vi.spyOn(session.project, 'updateIndex').mockReturnValue(new Promise(() => {}));
    return pickPromptMentions(session, text, undefined, waitMs);
  }

  test('a symbol is found by parsing the files that contain its name', async () => {
    const { forUser } = await promptWithoutIndex('@@weigh, @@Basket.sum', 10_000);
    expect(forUser).toEqual(['Picked src/basket.ts#weigh, src/basket.ts#Basket.sum.']);
  });

  test('a name that only the index can find is reported as late', async () => {
    expect((await promptWithoutIndex('@@basket.weigh', 0)).forModel).toContain(
      '@@basket.weigh was not sent. It was not found in time',
    );
  });
});

test('an answer that misses the deadline names the mentions that were not picked', () => {
  const ready = { revision: 'r', tokens: 0, parts: [], picks: ['a.ts#weigh'], pendingNames: [], pendingKinds: [] };
  const { notices, readyContext } = buildLateAnswer(ready, 'see @@weigh and @@count, not @@ROWCOUNT');
  for (const text of [notices[0], readyContext.parts[0].text]) expect(text).toContain('this prompt: @@count.');
});
