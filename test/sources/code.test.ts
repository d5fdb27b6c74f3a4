import { expect, test } from 'vitest';
import { importsOf, PathIndex } from '../../src/sources/code/imports.ts';
import { SymbolFinder } from '../../src/sources/code/symbols.ts';

test.each([
  ['a.ts', 'import { used } from "x"; class A { wanted() { used(); } }'],
  ['a.tsx', 'const wanted = () => <p>{used}</p>;'],
  ['a.js', 'exports.wanted = function () { used(); };'],
  ['a.py', 'from x import used\nclass A:\n  def wanted(self):\n    used()\n'],
  ['a.go', 'package a\nfunc (a *A) wanted() { used := 1 }\n'],
  ['a.rs', 'use x::used;\nimpl A { fn wanted() { used(); } }'],
  ['A.java', 'import x.used; class A { int wanted() { return used(); } }'],
  ['a.cs', 'class A { int wanted() { return used(); } }'],
  ['a.cpp', 'int *A::wanted() { return used(); }'],
  ['a.rb', 'class A\n  def wanted?\n    used\n  end\nend\n'],
  ['a.php', '<?php function wanted() { used(); }'],
  ['a.sh', 'wanted() { used; }\n'],
])('%s defines what it declares, and not what it calls', async (path, text) => {
  const defined = await new SymbolFinder().definedIn(path, text);
  expect([defined.has('wanted'), defined.has('used')]).toEqual([true, false]);
});

test.each([
  ['app/a.ts', "import x from '../lib/b.js'; import y from 'zod';", ['lib/b.ts']],
  ['app/a.py', 'import os\nfrom lib.b import x\nfrom . import c\n', ['lib/b.py', 'app/c.py']],
  ['app/a.go', 'import (\n\t"fmt"\n\t"example.com/shop/lib"\n)\n', ['lib/b.go']],
  ['app/a.rs', 'use crate::lib::b::Thing;', ['lib/b.rs']],
  ['app/A.java', 'import lib.B;', ['lib/B.java']],
])('the imports of %s lead to files', (path, text, expected) => {
  const index = new PathIndex([
    'lib/b.ts',
    'lib/b.py',
    'app/c.py',
    'lib/b.go',
    'lib/b_test.go',
    'lib/b.rs',
    'lib/B.java',
  ]);
  expect(importsOf(path, text, index)).toEqual(expected);
});
