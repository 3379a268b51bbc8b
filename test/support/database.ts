import { randomUUID } from "node:crypto";
import { join } from "node:path";
import pg from "pg";

/** A PostgreSQL server on which tests may create databases. With it set, every test's store is on that server. */
export const postgres = process.env.SIGWATCH_TEST_POSTGRES;

type OnEnd = (cleanUp: () => Promise<void>) => void;

export async function onServer(server: string, statement: string): Promise<void> {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

export async function freshPostgres(server: string, onEnd: OnEnd): Promise<string> {
  const name = `sigwatch_${randomUUID().replaceAll("-", "")}`;
  await onServer(server, `create database ${name}`);
  onEnd(() => onServer(server, `drop database ${name} with (force)`));
  return new URL(`/${name}`, server).href;
}

export async function freshDatabase(folder: string, onEnd: OnEnd): Promise<string> {
  return postgres ? freshPostgres(postgres, onEnd) : `file:${join(folder, `${randomUUID()}.db`)}`;
}
