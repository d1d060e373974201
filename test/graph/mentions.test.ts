import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { TIMING } from '../../src/base/timing.js';
import { formatImpact } from '../../src/graph/calls/impact-text.js';
import { formatCallers } from '../../src/graph/calls/trace-text.js';
import { selectTestedFiles } from '../../src/suggest/tested-files.js';
import { pseudoRandomText } from '../support/secrets.js';
import { ENCODING_VARIANTS, openProject } from '../support/workspace.js';

const listMentions = ({ unread }) =>
  unread.flatMap(({ mentions }) => mentions.map(({ file, lines }) => `${file}:${lines.join(',')}`));
const listAffected = ({ files, tests }) => [...files, ...tests].map(({ distance, file }) => `${distance} ${file}`);

describe('callers', () => {
  test.each([
    ['a template', 'def tide_height(): pass\n', 'chart.html', '<p>\n{{ tide_height() }}</p>', 'chart.html:2'],
    ['a manifest', 'def tide_height(): pass\n', 'jobs.yml', 'handler: sea.tide_height', 'jobs.yml:1'],
    ['a string', 'def tide_height(): pass\n', 'run.py', 'getattr(m, "tide_height")()', 'run.py:1'],
    ['a language without a parser', 'def tide_height(): pass\n', 'Sea.hs', 'x = tide_height 1', 'Sea.hs:1'],
    ['a language with outlines only', 'def tide_height(): pass\n', 'sea.lua', 'py.tide_height()', 'sea.lua:1'],
    ['another parsed language', 'def tide_height(): pass\n', 'ui.ts', 'bridge.tide_height();', 'ui.ts:1'],
  ])('lists a mention in %s, with or without callers', async (_, source, path, text, expected) => {
    const { tools, project } = await openProject({ 'sea.py': source, [path]: text });
    const withoutCallers = await tools.callers('tide_height');
    expect(listMentions(withoutCallers)).toEqual([expected]);
    expect(formatCallers(withoutCallers)).toContain('callers unknown');
    project.write({ 'port.py': 'from sea import (\n    tide_height,\n)\ntide_height()\n' });
    expect(await tools.callers('tide_height')).toMatchObject({
      callers: [{ file: 'port.py' }],
      unread: [{ files: [path] }],
    });
  });

  test.each([1, 8])('a repeated search follows %i files that gain the name, and one that loses it', async (count) => {
    const { tools, project } = await openProject({
      'a.py': 'def moor(): pass\n',
      'old.html': '{{ moor() }}',
      'kept.html': '{{ moor() }}',
    });
    const listSettled = async () => {
      await sleep(2 * TIMING.stampTick);
      return listMentions(await tools.callers('moor')).sort();
    };
    expect(await listSettled()).toEqual(['kept.html:1', 'old.html:1']);
    const added = Array.from({ length: count }, (_, at) => `new${at}.html`);
    project.write({ 'old.html': '{{ dock() }}', ...Object.fromEntries(added.map((path) => [path, '{{ moor() }}'])) });
    const expected = ['kept.html', ...added].map((path) => `${path}:1`);
    expect([await listSettled(), await listSettled()]).toEqual([expected, expected]);
  });

  test.each(Object.entries(ENCODING_VARIANTS))('reads a template saved as %s', async (_, save) => {
    const { tools } = await openProject({
      'a.py': 'def moor(): pass\n',
      'a.html': save('<p>A berth</p>\n{{ moor() }}\n'),
    });
    expect(listMentions(await tools.callers('moor'))).toEqual(['a.html:2']);
  });

  test('finds a name in a long line, after many lines, and at the start of a notebook line', async () => {
    const cell = { cell_type: 'code', metadata: {}, outputs: [], source: 'sql = """\nmoor_boat\n"""' };
    const { tools } = await openProject({
      'a.py': `def moor_boat(): pass\n${'moor_boat()\n'.repeat(80)}HOOK = "moor_boat"\n`,
      'long.html': `${'<i></i>'.repeat(500)}{{ moor_boat }}`,
      'log.ipynb': JSON.stringify({ nbformat: 4, metadata: {}, cells: [cell] }),
    });
    const answer = await tools.callers('moor_boat');
    expect(listMentions(answer)).toEqual(
      expect.arrayContaining(['a.py:82', 'long.html:1', expect.stringMatching(/^log/)]),
    );
    expect(answer.unread[0].mentions.find(({ file }) => file === 'long.html').text).toMatch(/^….*moor_boat }}$/);
  });

  test('finds a name as templates spell it', async () => {
    const { tools } = await openProject({
      'Boat.java': 'class Boat {\n  String getHomePort() { return ""; }\n}\n',
      'boat.jsp': '<td>#{boat.homePort}</td>',
      'flag.js': 'export class SignalFlag {}\n',
      'mast.html': '<signal-flag></signal-flag>',
    });
    expect(listMentions(await tools.callers('getHomePort'))).toEqual(['boat.jsp:1']);
    expect(listMentions(await tools.callers('SignalFlag'))).toEqual(['mast.html:1']);
  });

  test('says "no callers" only when the name appears nowhere else', async () => {
    const { tools } = await openProject({
      'a.py':
        '# sunk is old\ndef sunk():\n    print("sunk")\ndef told(): pass\ndef twin(): pass\n@cron.daily\ndef nightly(): pass\n',
      'b.py': 'def twin(): pass\ntwin()\n# told is gone soon\nclass K:\n    def __len__(self): pass\n',
      'page.ts': 'export default function Harbour() {}\n',
      'h.go': 'package p\n\ntype H struct{}\n\nfunc (H) ServeHTTP() {}\n',
    });
    const getVerdict = async (name) =>
      formatCallers(await tools.callers(name))
        .split('\n')[0]
        .split(': ')[1];
    expect(await getVerdict('sunk')).toBe('no callers');
    expect(await getVerdict('told')).toBe('no call found, but comments or documents name it');
    expect(await getVerdict('a.py#twin')).toBe('no call found, but other symbols have its name');
    expect(await getVerdict('nightly')).toBe('no call found, but a framework may call it through @cron.daily');
    expect(await getVerdict('__len__')).toBe('no call found, but the language may call it');
    expect(await getVerdict('Harbour')).toContain('default export');
    expect(await getVerdict('ServeHTTP')).toContain('through an interface');
  });

  test('weak matches of a common word are omitted', async () => {
    const notes = Array.from({ length: 120 }, (_, n) => [`texts/${n}.html`, '<p>Please open the door</p>']);
    const { tools } = await openProject({
      ...Object.fromEntries(notes),
      'gate.py': 'class Gate:\n    def open(self): pass\nGate().open()\n',
      'other.py': 'def f(open):\n    return open\n',
      'z/lock.html': '{{ gate.open() }}',
    });
    const answer = await tools.callers('Gate.open');
    expect(answer.unread).toMatchObject([{ files: ['z/lock.html'], more: true }]);
    expect(formatCallers(answer).split('\n')).toHaveLength(5);
  });

  test('symbols with the same name show their mentions once', async () => {
    const { tools } = await openProject({
      'a.py': 'def bail(): pass\n',
      'b.py': 'def bail(): pass\n',
      'c.html': '{{ bail() }}',
    });
    expect(formatCallers(await tools.callers('bail'))).toMatch(
      /c\.html:1 .*\nb\.py.*\n same mentions as above: c\.html$/,
    );
  });

  test('an undeclared name lists its mentions if code uses it, and is an error otherwise', async () => {
    const { tools } = await openProject({ 'a.rb': 'def go\n  Ship.find_by_flag(1)\nend\n# see lost_name\n' });
    const answer = await tools.callers('Ship.find_by_flag');
    expect([answer.symbols, listMentions(answer)]).toEqual([[], ['a.rb:2']]);
    expect(formatCallers(answer)).toContain('no declaration of it is indexed');
    expect(listMentions(await tools.impact('find_by_flag'))).toEqual(['a.rb:2']);
    await expect(tools.callers('lost_name')).rejects.toThrow('No symbol');
  });

  test('hidden files, withheld files and redacted values never appear in a result', async () => {
    const token = ['gh', 'p_', pseudoRandomText(36)].join('');
    const { tools } = await openProject({
      '.aiignore': 'private/\n',
      'private/plan.html': '{{ chart_course() }}',
      '.env': 'HOOK=chart_course\n',
      'a.py': 'def chart_course(): pass\n',
      'job.yml': `run: chart_course ${token}\n`,
    });
    const answer = await tools.callers('chart_course');
    expect(listMentions(answer)).toEqual(['job.yml:1']);
    expect(JSON.stringify([answer, await tools.impact('a.py')])).not.toMatch(new RegExp(`${token}|private|\\.env`));
    await expect(tools.callers(token)).rejects.toThrow('No symbol');
  });

  test('a sparse checkout is reported as a caveat', async () => {
    const { tools, project } = await openProject({ 'a/x.py': 'def f(): pass\n', 'b/y.py': 'f()\n' }, { git: true });
    project.commit();
    project.sh('git sparse-checkout set a');
    expect(formatCallers(await tools.callers('f'))).toMatch(
      /callers unknown\n.*sparse checkout leaves out 1 tracked file/,
    );
    expect(formatImpact(await tools.impact('a/x.py'))).toContain('sparse checkout');
  });
});

describe('impact', () => {
  test('a non-code file affects the files that refer to it, and not those that refer to another of its name', async () => {
    const { tools } = await openProject({
      'views/boats/_row.html.erb': '<tr>',
      'views/crews/_row.html.erb': '<tr>',
      'views/boats/list.html.erb': '<%= render "boats/row" %>',
      'views/crews/list.html.erb': '<%= render "crews/row" %>',
      'fleet.py': 'def show(): return page("boats/list.html.erb")\n',
      'test_fleet.py': 'import fleet\n',
      'a/look.css': '',
      'b/look.css': 'b {}',
      'a/index.html': '<link href="./look.css">',
      'b/index.html': '<link href="look.css">',
    });
    expect(listAffected(await tools.impact('views/boats/_row.html.erb'))).toEqual([
      '1 views/boats/list.html.erb',
      '2 fleet.py',
      '3 test_fleet.py',
    ]);
    expect(listAffected(await tools.impact('b/look.css'))).toEqual(['1 b/index.html']);
  });

  test('a code file is searched for by its path and by its declared names', async () => {
    const { tools } = await openProject({
      'jobs/sweep.py': 'def sweep_deck(): pass\n',
      Dockerfile: 'CMD python jobs/sweep.py\n',
      'cron.ini': 'task = sweep_deck\n',
      'idle.py': 'def rest(): pass\n',
    });
    expect(listMentions(await tools.impact('jobs/sweep.py')).sort()).toEqual(['Dockerfile:1', 'cron.ini:1']);
    expect(formatImpact(await tools.impact('idle.py'))).toBe('Impact of idle.py\nfiles: none\ntests: none');
  });

  test('unresolved imports and unanalyzed languages are reported as caveats', async () => {
    const { tools } = await openProject({
      'lib/knots.ts': 'export const a = 1;\n',
      'main.ts': "import '../elsewhere/knots';\nimport './unrelated';\n",
      'Sail.swift': 'func hoist() {}\n',
    });
    expect((await tools.impact('lib/knots.ts')).caveats).toEqual([
      '1 unresolved import may refer to it: ../elsewhere/knots in main.ts.',
    ]);
    expect(formatImpact(await tools.impact('Sail.swift'))).toContain('not indexed in swift');
  });
});

test('a test is paired only with a source that shares its language or that it imports', () => {
  expect(selectTestedFiles('tests/Hull.vue', ['src/hull.go', 'web/hull.ts'])).toEqual(['web/hull.ts']);
  expect(selectTestedFiles('tests/Hull.vue', ['src/hull.go'])).toEqual([]);
  expect(selectTestedFiles('tests/hull.test.ts', ['hull.py'], ['hull.py'])).toEqual(['hull.py']);
  expect(selectTestedFiles('tests/hull_test.cpp', ['hull.c'])).toEqual(['hull.c']);
});
