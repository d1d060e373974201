#!/usr/bin/env node
// CommonJS, because starting the ES module loader would cost a prompt hook a third of its time.
if (process.argv[2] === 'hook') require('../dist/hook.cjs');
else require('../dist/cli.cjs').main(process.argv.slice(2));
