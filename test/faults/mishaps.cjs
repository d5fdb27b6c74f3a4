// Loaded into a real Hitherto process ahead of its own code. See `mishaps` in support.ts.
const { closeSync, openSync, readFileSync, writeFileSync } = require('node:fs');
const { Socket } = require('node:net');
const { join } = require('node:path');
const { isMainThread } = require('node:worker_threads');

const { folder, logFile, dieInMigration, dieBefore } = JSON.parse(process.env.MISHAPS);
writeFileSync(join(folder, 'pid'), String(process.pid));

const realNow = Date.now;
Date.now = () => realNow() + Number(readFileSync(join(folder, 'clock'), 'utf8'));

if (logFile && isMainThread) {
  // As `2>> FILE` would: the file takes the lowest free descriptor.
  closeSync(2);
  if (openSync(logFile, 'a') !== 2) throw new Error('stderr was not redirected');
}

if (dieInMigration) {
  const { prototype } = require(Number(process.versions.napi) >= 10 ? 'better-sqlite3-13' : 'better-sqlite3');
  const { exec } = prototype;
  let scripts = 0;
  prototype.exec = function (script) {
    // With no cache to speak of, the unfinished work reaches the files.
    this.pragma('cache_size = 1');
    exec.call(this, script);
    if (++scripts === dieInMigration) process.kill(process.pid, 'SIGKILL');
    return this;
  };
}

if (dieBefore) {
  const { write } = Socket.prototype;
  Socket.prototype.write = function (data, ...rest) {
    if (data.includes(dieBefore)) process.kill(process.pid, 'SIGKILL');
    return write.call(this, data, ...rest);
  };
}
