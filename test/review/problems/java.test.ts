import { expect, test } from 'vitest';
import { getProblemsAfter, getProblemsWith } from './support.js';

const FILES = {
  'lib/Shelf.java': `package lib;
public class Shelf {
  public enum State { OPEN }
  public Shelf(String label) {}
  public Shelf add(int book) { return this; }
  public void add(int first, int second, int... rest) {}
}
`,
  'lib/Books.java': 'package lib;\npublic class Books extends java.util.ArrayList<String> {}\n',
};
const inClass = (code) =>
  `package app;\nimport lib.*;\nimport lib.Shelf;\nimport org.junit.Ignore;\nclass Desk {\nShelf shelf;\n${/^(void|@)/.test(code) ? code : `void serve() {\n${code}\n}`}\n}`;

test.each([
  ['shelf.add(1).clear();', 'undefined name: Shelf has no member clear'],
  ['close();', 'undefined name: Desk has no member close'],
  ['var state = Shelf.State.LOST;', 'undefined name: State has no member LOST'],
  ['shelf.add();', 'arguments: add needs at least 1 argument, got 0'],
  ['new Shelf();', 'arguments: Shelf needs 1 argument, got 0'],
  ['void a(int b) {}\nvoid a(int c) {}', 'duplicate: a is declared twice'],
  ['@Ignore void lends() {}', 'test disabled: skips the test "lends"'],
])('%s is a problem', async (code, problem) => {
  expect(await getProblemsWith(FILES, 'app/Desk.java', inClass(code))).toEqual([problem]);
});

test.each([
  'shelf.add(1, 2, 3); shelf.toString(); Shelf.State.valueOf("").name();',
  'new Books().size();',
  'String shelf = ""; shelf.length();',
  'new Thread() { public void run() { interrupt(); serve(); } };',
  'void a(int b) {}\nvoid a(long b) {}',
])('%s is no problem', async (code) => {
  expect(await getProblemsWith(FILES, 'app/Desk.java', inClass(code))).toEqual([]);
});

test('a new constructor parameter breaks an unchanged file', async () => {
  const files = { ...FILES, 'app/Desk.java': inClass('new Shelf("");') };
  expect(await getProblemsAfter(files, { 'lib/Shelf.java': ['String label', 'String label, int size'] })).toEqual([
    'arguments: app/Desk.java:8 Shelf needs 2 arguments, got 1',
  ]);
});

test('a new method of an interface breaks the classes that have no body for it', async () => {
  const files = {
    'Lender.java': 'interface Lender {\n  void lend();\n}\n',
    'Bank.java': 'class Bank implements Lender { public void lend() {} }\n',
    'Branch.java':
      'class Base { public void renew(int days) {} }\nclass Branch extends Base implements Lender { public void lend() {} }\n',
  };
  const added = 'void lend();\n  void renew(int days);\n  default void close() {}';
  expect(await getProblemsAfter(files, { 'Lender.java': ['void lend();', added] })).toEqual([
    'undefined name: Bank.java:1 Bank does not implement Lender.renew',
  ]);
});
