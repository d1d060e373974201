#!/usr/bin/env node
// CommonJS, because starting the ES module loader would cost a prompt hook a third of its time.
require(process.argv[2] === 'hook' ? '../dist/hook.cjs' : '../dist/cli.cjs');
