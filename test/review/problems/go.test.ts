import { expect, test } from 'vitest';
import { getProblemsAfter, getProblemsWith } from './support.js';

const FILES = {
  'go.mod': 'module lib\n',
  'loan/loan.go': `package loan

import "sync"

type Terms struct{ Days int }
type Shelf struct {
	Terms
	Books []*Terms
}
type Locked struct{ sync.Mutex }
type Counter interface{ Count() int }
type Page[T any] struct{ Items []T }

func (s *Shelf) Count() int { return 1 }
func Open(label string) (*Shelf, error) { return nil, nil }
func Sum(first int, rest ...int) int { return 0 }
func Show(c Counter) {}
func Check(s *Shelf, err error) {}
`,
  'util.go': 'package lib\n\nfunc helper() {}\n',
  'os_linux.go': 'package lib\n\nfunc platform() {}\n',
  'desk.go': 'package lib\n\nimport (\n\t"lib/loan"\n\t"testing"\n)\n',
};
const inFunction = (code) =>
  /^(func|var|type box) /.test(code) ? code : `func serve(shelf *loan.Shelf) {\n${code}\n}`;

test.each([
  ['missing()', 'undefined name: missing is not defined'],
  ['strings.ToUpper("")', 'undefined name: strings is not defined'],
  ['if a := 1; a > 0 {\n}\nprint(a)', 'undefined name: a is not defined'],
  ['loan.Close()', 'undefined name: loan does not export Close'],
  ['var due loan.Due', 'undefined name: loan does not export Due'],
  ['shelf.Clear()', 'undefined name: Shelf has no member Clear'],
  [
    's, _ := loan.Open("")\nfor _, b := range s.Books {\nprint(b.Title)\n}',
    'undefined name: Terms has no member Title',
  ],
  ['_ = []loan.Terms{{Weeks: 1}}', 'undefined name: Terms has no member Weeks'],
  ['loan.Show(loan.Terms{})', 'undefined name: Terms does not implement Counter.Count'],
  ['type box struct{}\nvar _ loan.Counter = (*box)(nil)', 'undefined name: box does not implement Counter.Count'],
  ['loan.Sum()', 'arguments: Sum needs at least 1 argument, got 0'],
  ['shelf.Count(1)', 'arguments: Count takes 0 arguments, got 1'],
  ['s := loan.Open("")', 'arguments: Open returns 2 values, but is assigned to 1 variable'],
  ['func count() (int, error) { return 1 }', 'arguments: count needs 2 return values, got 1'],
  ['var page loan.Page[int, int]', 'arguments: Page takes 1 type argument, got 2'],
  ['func helper() {}', 'duplicate: helper is declared twice'],
  ['func TestLend(t *testing.T) {\nt.Skip()\n}', 'test disabled: skips the test "TestLend"'],
])('%s is a problem', async (code, problem) => {
  expect(await getProblemsWith(FILES, 'desk.go', inFunction(code))).toEqual([problem]);
});

test.each([
  'print(shelf.Days, shelf.Terms.Days)\nloan.Show(shelf)\nhelper()\nplatform()',
  'new(loan.Locked).Lock()',
  'loan.Check(loan.Open(""))\nloan.Sum(1, []int{}...)',
  'loan := testing.T{}\nloan.Name()',
  'switch shelf := any(shelf).(type) {\ncase error:\nshelf.Error()\n}',
  'func init() {}\nfunc init() {}',
  'func many(a, b, c, d, e, f, g, h, i, j int) (int, int, int, int, int, int, int, int, int, int) {\nreturn a, b, c, d, e, f, g, h, i, j\n}',
  'func pair() (t loan.Terms, n int) { return }\nfunc use(_ loan.Counter, n int) {\n_, n = pair()\n}',
  'func TestLend(t *testing.T) {\nif testing.Short() {\nt.Skip()\n}\n}',
])('%s is no problem', async (code) => {
  expect(await getProblemsWith(FILES, 'desk.go', inFunction(code))).toEqual([]);
});

test('a declaration for another platform is no duplicate', async () => {
  expect(await getProblemsAfter(FILES, { 'os_windows.go': 'package lib\n\nfunc platform() {}\n' })).toEqual([]);
});

test('a file of the package that git ignores may declare any name', async () => {
  const files = { ...FILES, '.gitignore': 'gen.go\n', 'gen.go': 'package lib\n\nfunc generated() {}\n' };
  expect(await getProblemsWith(files, 'desk.go', inFunction('generated()'))).toEqual([]);
});

test('a removed field breaks an unchanged file', async () => {
  const files = { ...FILES, 'desk.go': `${FILES['desk.go']}var terms = loan.Terms{Days: 1}\n` };
  expect(await getProblemsAfter(files, { 'loan/loan.go': ['Days', 'Weeks'] })).toEqual([
    'undefined name: desk.go:7 Terms has no member Days',
  ]);
});
