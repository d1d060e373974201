// Runs inside a new network namespace, whose only address leads to the mock model's socket:
// node enclosed.js SOCKET PORT PROGRAM [ARGUMENT…]
import { execFileSync, spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';

const [socket, port, program, ...args] = process.argv.slice(2);
execFileSync('ip', ['link', 'set', 'lo', 'up'], { env: { PATH: '/usr/sbin:/sbin:/usr/bin:/bin' } });

createServer((agent) => {
  const model = connect(socket);
  agent.pipe(model).pipe(agent);
  agent.on('error', () => model.destroy());
  model.on('error', () => agent.destroy());
}).listen(Number(port), '127.0.0.1', () => {
  spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});
