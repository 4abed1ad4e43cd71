import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { Option, program } from 'commander';
import { findProgram } from '../test/support/find-program.js';
import { CONTENDERS, withContender } from './contenders/index.js';
import { startRig } from './harness/rig.js';
import { growth } from './measures/growth.js';
import { isolation } from './measures/isolation.js';
import { DESK_CONFIG, desk, staticCode } from './measures/ledger.js';
import { deletion, neighbours, slowEndpoint } from './measures/neighbours.js';
import { bursts, COLD, callbacks, cold, https, race, SINGLE, shapes } from './measures/race.js';
import { replayJob } from './measures/replay.js';
import { blockedVacuum, erasure, idle, LEVELLING_CONFIG, levelling, retention } from './measures/upkeep.js';
import { chart, shown, table } from './report.js';

/** A measure of Arauto alone, on each database. */
const onArauto = (measure, config) => async (run) => {
  for (const name of run.contenders.filter((each) => each === 'sqlite' || each === 'postgres')) {
    const note = (title, value) => run.record(title, name, value);
    await withContender(name, run.rig, (arauto) => measure({ ...run, note }, arauto, name), config);
  }
};

const MEASURES = {
  race,
  bursts,
  shapes,
  https,
  cold,
  callbacks,
  isolation,
  neighbours: onArauto(neighbours),
  slow: onArauto(slowEndpoint),
  growth: onArauto(growth),
  replay: onArauto(replayJob),
  idle: onArauto(idle),
  deletion: onArauto(deletion),
  retention: onArauto(retention),
  erasure: onArauto(erasure),
  levelling: onArauto(levelling, LEVELLING_CONFIG),
  vacuum: onArauto(blockedVacuum),
  static: onArauto(staticCode),
  desk: onArauto(desk, DESK_CONFIG),
};

const listOf = (flags, description, all) =>
  new Option(flags, description).choices(Object.keys(all)).default(Object.keys(all));
const { measures, contenders, rounds, scale, inputs, ...output } = program
  .name('npm run bench --')
  .addOption(listOf('--measures <names...>', 'what to measure', MEASURES))
  .addOption(listOf('--contenders <names...>', 'whom to measure', CONTENDERS))
  .option('--rounds <number>', 'rounds of each measure', Number, 3)
  .option('--scale <share>', 'a share of every count, for a quick trial whose titles are then untrue', Number, 1)
  .option('--inputs <text>', 'of the isolation measure, only the inputs whose title has this text')
  .option('--chart <file>', 'write the throughput chart, as SVG')
  .parse()
  .opts();
for (const name of contenders) {
  const { needs } = CONTENDERS[name];
  if (needs && !findProgram(needs))
    program.error(`${name} needs ${needs}. Install it with: apt-get install postgresql redis-server`);
}

const rig = await startRig();
const tables = [];
const charted = new Map();
try {
  for (const measure of measures) {
    const results = new Map();
    const record = (title, name, value) => {
      const values = results.get(title) ?? {};
      results.set(title, { ...values, [name]: [...(values[name] ?? []), value] });
      console.error(`${name}: ${title}: ${shown(value)}`);
    };
    await MEASURES[measure]({
      rig,
      contenders,
      rounds,
      inputs,
      record,
      sized: (count) => Math.ceil((count * scale) / 200) * 200,
    });
    if (results.size > 0) tables.push(table(results));
    for (const title of [SINGLE, COLD]) if (results.has(title)) charted.set(title, results.get(title));
  }
  if (output.chart) writeFileSync(output.chart, chart(charted));
} finally {
  rig.stop();
  console.log(
    `\n${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}\n\n${tables.join('\n\n')}`,
  );
}
