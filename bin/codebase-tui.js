#!/usr/bin/env node
// CommonJS, because starting the ES module loader would cost a prompt hook a third of its time.
try {
  require('./check-node.js');
} catch (error) {
  console.error(error.message);
  // Agents treat any other exit code of a hook as a failure, or as an order to block the prompt.
  process.exit(process.argv[2] === 'hook' ? 0 : 1);
}
require('../dist/start.cjs').start(process.argv.slice(2));
