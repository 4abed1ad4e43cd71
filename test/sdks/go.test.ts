import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeWith } from '../support/programs.js';
import { run, SDKS, temporaryFolder } from './support.js';

const SDK = join(SDKS, 'go');
const INSTALL = 'micromamba create -p .tools/go -c conda-forge go-nocgo, and put .tools/go/bin on PATH';
const OFFLINE = { GOPROXY: 'off', GOTOOLCHAIN: 'local', CGO_ENABLED: '0' };
const go = (cwd, ...args) => run('go', args, { cwd, env: OFFLINE });

const PROGRAM_START = `package main
import ("database/sql"; "encoding/json"; "errors"; "io"; "log"; "net/http"; "os")
`;
const PROGRAM_END = `
var db *sql.DB
func main() { http.HandleFunc("/", receive) }
`;

// With an empty cache, Go first compiles its standard library.
describeWith({ go: INSTALL }, 'the Go module', () => {
  it('passes its tests', { timeout: 300_000 }, async () => {
    expect((await go(SDK, 'test', '-count=1', '-v', './...')).stdout).toContain('--- PASS: TestSharedVectors');
  });

  it("is added to an empty module as its README says, where the README's handler compiles", {
    timeout: 300_000,
  }, async () => {
    const readme = readFileSync(join(SDK, 'README.md'), 'utf8');
    const project = temporaryFolder();
    await go(project, 'mod', 'init', 'shop');
    const [, command] = /```sh\ngo (.*)/.exec(readme);
    await go(project, ...command.split(' ').map((word) => word.replace('path/to/arauto/sdks/go', SDK)));
    writeFileSync(join(project, 'main.go'), PROGRAM_START + /```go\n(.*?)```/s.exec(readme)[1] + PROGRAM_END);
    expect((await go(project, 'vet', '.')).stderr).toBe('');
  });
});
