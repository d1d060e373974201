import { expect, test } from 'vitest';
import { getProblemsAfter, getProblemsWith } from './support.js';

const FILES = {
  'lib/__init__.py': 'from .loan import *\n',
  'lib/loan.py': `import enum
from dataclasses import dataclass
from vendor import Model, retry

def lend(days, fee=0, *, note=None): ...

@retry
def renew(days): ...

@dataclass
class Terms:
    days: int
    fee: int = 0

class State(enum.Enum):
    OPEN = 1

class Shelf:
    def __init__(self, label):
        self.terms = Terms(1)
    def count(self): ...
    @classmethod
    def create(cls) -> "Shelf": ...

class Rack(Shelf):
    height = 1

class Book(Model): ...
`,
  'lib/lazy.py': 'def __getattr__(name): ...\n',
  'lib/desk.py':
    'import enum, pytest\nfrom lib import loan\nfrom lib.loan import Book, Rack, Shelf, State, Terms, lend, renew\n',
};

test.each([
  ['from lib.loan import borrow', 'undefined name: lib.loan does not export borrow'],
  ['from lib import borrow', 'undefined name: lib does not export borrow'],
  ['loan.borrow()', 'undefined name: loan does not export borrow'],
  ['import lib.loan\nlib.loan.borrow()', 'undefined name: lib.loan does not export borrow'],
  ['def show():\n    return json.dumps(1)', 'undefined name: json is not defined'],
  ['Shelf.create().terms.weeks', 'undefined name: Terms has no member weeks'],
  ['def show(shelf: Shelf | None):\n    shelf.clear()', 'undefined name: Shelf has no member clear'],
  ['class Box(Rack):\n    def show(self):\n        return self.width', 'undefined name: Box has no member width'],
  ['State.LOST', 'undefined name: State has no member LOST'],
  ['class Size(str, enum.Enum):\n    BIG = "b"\nSize.SMALL, Size.upper', 'undefined name: Size has no member SMALL'],
  ['lend()', 'arguments: lend needs a value for days'],
  ['lend(1, 2, 3)', 'arguments: lend takes at most 2 positional arguments, got 3'],
  ['loan.lend(1, weeks=2)', 'arguments: lend has no parameter weeks'],
  ['lend(1, days=2)', 'arguments: lend gets two values for days'],
  ['Rack()', 'arguments: Rack needs a value for label'],
  ['Terms(1, weeks=2)', 'arguments: Terms has no parameter weeks'],
  ['shelf = Shelf("")\nshelf.count(1)', 'arguments: count takes 0 arguments, got 1'],
  [
    'class Box(Shelf):\n    def __init__(self):\n        super().__init__()',
    'arguments: __init__ needs a value for label',
  ],
  ['def show(a, a): ...', 'duplicate: a is declared twice'],
  ['@pytest.mark.skip(reason="slow")\ndef test_lend(): ...', 'test disabled: skips the test "test_lend"'],
  ['def test_lend():\n    pytest.skip("slow")', 'test disabled: skips the test "test_lend"'],
])('%s is a problem', async (code, problem) => {
  expect(await getProblemsWith(FILES, 'lib/desk.py', code)).toEqual([problem]);
});

test.each([
  'from lib.lazy import anything\nfrom lib import lazy, Shelf as Same',
  'renew()\nBook(1, 2).save()\nState(1).name',
  'lend(*args, **options) if (args := []) else [options for options in ()]',
  'def show(shelf: Shelf):\n    return shelf.height',
  'shelf = Shelf("")\nshelf.owner = 1\nprint(shelf.owner)',
  'with pytest.raises(TypeError):\n    lend()',
  'try:\n    from lib.loan import borrow\nexcept ImportError as error:\n    print(error)',
  'lend()  # type: ignore[call-arg]',
  'from vendor import *\nanything()',
  'class SizeMixin:\n    def size(self):\n        return self.count()',
  'def show(): ...\ndef show(a): ...\nshow(1)',
  'match loan:\n    case Terms(days=days) | [days, *rest] as whole:\n        print(days, rest, whole)',
  'from twisted import Protocol\nclass Reader(Protocol):\n    def stop(self):\n        self.transport.close()',
  'class Sized:\n    def size(self):\n        return self.terms',
  'def first[T](items: list[T]) -> T: ...',
  '@pytest.mark.skipif(True, reason="")\ndef test_lend():\n    if loan:\n        pytest.skip("slow")',
])('%s is no problem', async (code) => {
  expect(await getProblemsWith(FILES, 'lib/desk.py', code)).toEqual([]);
});

test('a renamed parameter and a removed attribute break an unchanged file', async () => {
  const files = { ...FILES, 'lib/kiosk.py': 'from lib import Shelf, lend\nlend(1, fee=2)\nShelf("").terms\n' };
  const changed = FILES['lib/loan.py'].replace('fee=0', 'rate=0').replace('self.terms', 'self.rules');
  expect(await getProblemsAfter(files, { 'lib/loan.py': changed })).toEqual([
    'arguments: lib/kiosk.py:2 lend has no parameter fee',
    'undefined name: lib/kiosk.py:3 Shelf has no member terms',
  ]);
});

test('a function that is left only in a stub is still reported as removed', async () => {
  const files = {
    'tax.py': 'def rate(): ...\ndef total(): ...\n',
    'tax.pyi': 'def rate() -> int: ...\ndef total() -> int: ...\n',
    'cart.py': 'from tax import rate\nrate()\n',
  };
  expect(await getProblemsAfter(files, { 'tax.py': 'def total(): ...\n' })).toEqual([
    'removed symbol: cart.py:2 still calls rate',
  ]);
  expect(await getProblemsAfter(files, { 'tax.pyi': 'def total() -> int: ...\n' })).toEqual([]);
});
