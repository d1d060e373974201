import { expect, test } from 'vitest';
import { resolveImports } from '../../support/languages.js';

test('resolves a src layout in a subfolder, with a module named like a standard one', async () => {
  const { edges, unresolved } = await resolveImports({
    'api/pyproject.toml': '[project]\nname = "blog"\n[project.scripts]\nblog = "blog.posts:main"\n',
    'api/src/blog/__init__.py': '',
    'api/src/blog/posts.py': 'import email\nfrom . import tags\ndef send():\n    from blog.feed import push\n',
    'api/src/blog/email.py': '',
    'api/src/blog/tags.py': '',
    'api/src/blog/feed.py': 'import requests\nimport blog.gone\nfrom .lost import x\n',
    'scripts/seed.py': 'import options\n',
    'scripts/options.py': '',
  });
  expect(edges).toEqual([
    'api/src/blog/posts.py -> api/src/blog/feed.py (dynamic)',
    'api/src/blog/posts.py -> api/src/blog/tags.py',
    'scripts/seed.py -> scripts/options.py',
  ]);
  expect(unresolved).toEqual(['api/src/blog/feed.py: blog.gone', 'api/src/blog/feed.py: .lost']);
});

test('an imported name resolves to its submodule unless the package shadows it', async () => {
  const { edges } = await resolveImports({
    'p/__init__.py': 'from .run import run\n',
    'p/run.py': '',
    'p/sub.py': '',
    'a.py': 'from p import run\n',
    'b.py': 'from p import sub\n',
  });
  expect(edges).toEqual(['a.py -> p/__init__.py', 'b.py -> p/sub.py', 'p/__init__.py -> p/run.py']);
});

test('namespace package portions are merged, but not with a folder that only shares a name', async () => {
  const { edges, unresolved } = await resolveImports({
    'pyproject.toml':
      '[project]\ndependencies = ["acme-auth"]\n[tool.setuptools.packages.find]\nwhere = ["one", "two"]\n',
    'one/acme/a.py': 'from acme import b\nimport json, docker, acme.auth\nfrom acme.gone import x\n',
    'one/acme/json.py': '',
    'two/acme/b.py': 'from docker.errors import NotFound\n',
    'docker/start.py': '',
  });
  expect(edges).toEqual(['one/acme/a.py -> two/acme/b.py']);
  expect(unresolved).toEqual(['one/acme/a.py: acme.gone']);
});

test('a project can import another project in the repository only if it depends on it', async () => {
  const { edges, unresolved } = await resolveImports({
    'core/setup.cfg': '[metadata]\nname = acme-core\n[options]\npackage_dir =\n    =lib\n',
    'core/lib/core/__init__.py': '',
    'web/pyproject.toml': '[project]\nname = "web"\ndependencies = ["Acme_Core>=1"]\n',
    'web/app.py': 'import core\n',
    'job/pyproject.toml': '[project]\nname = "job"\n',
    'job/app.py': 'import core\n',
  });
  expect(edges).toEqual(['web/app.py -> core/lib/core/__init__.py']);
  expect(unresolved).toEqual(['job/app.py: core']);
});

test.each([
  'sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "shared"))',
  'TOP = Path(__file__).resolve().parents[1]\nsys.path.append(str(TOP / "shared"))',
])('follows %s', async (setup) => {
  const { edges } = await resolveImports({ 'bin/a.py': `${setup}\nimport names\n`, 'shared/names.py': '' });
  expect(edges).toEqual(['bin/a.py -> shared/names.py']);
});

test('scripts in manifests are entry points, and a broken manifest is reported', async () => {
  const { entryPoints, warnings } = await resolveImports({
    'a/pyproject.toml': '[project.scripts]\ngo = "app.cli:main"\n',
    'a/app/cli.py': '',
    'b/setup.py': 'setup(entry_points={"console_scripts": ["stop = halt:main"]})\n',
    'b/halt.py': '',
    'c/pyproject.toml': '[project\n',
  });
  expect(entryPoints).toEqual([
    { path: 'a/app/cli.py', reason: 'pyproject.toml script go' },
    { path: 'b/halt.py', reason: 'setuptools script stop' },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/^c\/pyproject\.toml: not valid TOML at line 1/)]);
});

test('an import leads to a module and to the stub beside it', async () => {
  const { edges } = await resolveImports({
    'p/__init__.py': '',
    'p/fast.py': '',
    'p/fast.pyi': '',
    'p/native.pyi': '',
    'a.py': 'from p import fast\nimport p.native\n',
  });
  expect(edges).toEqual(['a.py -> p/fast.py', 'a.py -> p/fast.pyi', 'a.py -> p/native.pyi']);
});
