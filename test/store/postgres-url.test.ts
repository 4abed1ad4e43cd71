import { expect, it } from 'vitest';
import { routesOf } from '../../src/store/postgres/url.js';

const addresses = (url, env = {}) =>
  routesOf(url, env).map(({ host, port, ssl }) => `${host}:${port}${ssl ? ' tls' : ''}`);

it.each([
  ['postgres://a,b:6432/db?sslmode=disable', ['a:5432', 'b:6432']],
  ['postgresql://a:1,[::1]:2/db?sslmode=require&target_session_attrs=read-write', ['a:1 tls', '::1:2 tls']],
  [' postgres://a/db ', ['a:5432 tls', 'a:5432']],
  ['postgres:///db?host=a,b&port=7&sslmode=Disable', ['a:7', 'b:7']],
  ['postgres://%2Frun%2Fpostgresql/db?sslmode=require', ['/run/postgresql:5432']],
  ['postgres://a/db?ssl=true', ['a:5432 tls']],
])('tries the hosts of %s in order', (url, expected) => {
  expect(addresses(url)).toEqual(expected);
});

it("takes what the URL leaves out from psql's variables", () => {
  const env = { PGHOST: 'a', PGPORT: '9', PGSSLMODE: 'require' };
  expect([addresses('postgres:///db', env), addresses('postgres://b:1?sslmode=disable', env)]).toEqual([
    ['a:9 tls'],
    ['b:1'],
  ]);
});

it('decodes the user, the password, the database and the options', () => {
  expect(routesOf('postgres://me%40x:p%2F:%23@s+@a/d%20b?options=-c%20search_path=x', {})[0]).toMatchObject({
    user: 'me@x',
    password: 'p/:#@s+',
    database: 'd b',
    options: '-c search_path=x',
  });
});

it.each([
  ...['hun/ter2', '123/hunter2', 'hun#ter2', 'hun?ter2', '12?hunter2', 'hun%ter2'].map((password) => [
    `postgres://me:${password}@a/db`,
    'percent-encode',
  ]),
  ['postgres://me:hunter2@a/db?sslmod=verify-full', 'unknown parameter "sslmod"'],
  ['postgres://me:hunter2@a/db?sslmode=no-verify', 'none of disable, allow'],
  ['postgres://me:hunter2@a/db?sslrootcert=/absent', 'sslrootcert that cannot be read'],
])('refuses %s, without quoting the password', (url, message) => {
  expect(() => routesOf(url, {})).toThrow(message);
  expect(() => routesOf(url, {})).not.toThrow('ter2');
});
