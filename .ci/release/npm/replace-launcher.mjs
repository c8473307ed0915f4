// @ts-check
// Windows cannot run the main package's launcher, a shell script. This puts the
// binary in its place before npm writes the `memo` commands that call it.
import { copyFileSync, existsSync, rmSync } from 'node:fs';

const binary = new URL('bin/memo.exe', import.meta.url);

// The main package is around this one or beside it, or absent if this one was asked for by name.
for (const main of ['../../../../../@memo/memo/', '../memo/']) {
  const launcher = new URL(`${main}bin/memo.exe`, import.meta.url);
  if (existsSync(launcher)) {
    rmSync(launcher); // it may be a hard link into a shared store
    copyFileSync(binary, launcher);
    break;
  }
}
