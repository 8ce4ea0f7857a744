#!/usr/bin/env node
// Runs the native program for this platform.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { PLATFORM, PROGRAM } from './program.js';

const child = spawn(PROGRAM, process.argv.slice(2), { stdio: 'inherit' });

for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
child.on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
child.on('error', (error) => {
  console.error(`toolvet: cannot run the program for ${PLATFORM} (${error.message}); build it with cargo install`);
  process.exit(2);
});
