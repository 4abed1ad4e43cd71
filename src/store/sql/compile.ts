import {
  type BinaryOperationNode,
  createQueryId,
  DefaultQueryCompiler,
  type Expression,
  type IdentifierNode,
  type LimitNode,
  OperatorNode,
  PrimitiveValueListNode,
  type RootOperationNode,
  type SelectModifierNode,
} from 'kysely';
import { columnName, type Engine } from './table.js';

/** Stands in a query for a part that each engine spells in its own way. */
export class EngineChoice {
  constructor(readonly spellings: Record<Engine, Expression<unknown>>) {}
}

/** Stands in a statement for one field of each of the rows that it is run for. */
export class RowField {
  constructor(
    readonly name: string,
    readonly position: number,
  ) {}
}

export interface Compiled {
  text: string;
  values: unknown[];
}

/** Flags are stored as 0 and 1 on both engines. */
export const toStored = (value: unknown): unknown => (typeof value === 'boolean' ? Number(value) : (value ?? null));

abstract class Compiler extends DefaultQueryCompiler {
  /** A statement that is compiled once has its constants in its text, where a partial index can match them. */
  inlinesConstants = false;
  protected abstract readonly engine: Engine;
  protected abstract appendRowField(field: RowField): void;
  /** A list is one parameter, so that its length does not change the query's text, and it may be empty. */
  protected abstract appendAmong(values: unknown[], negated: boolean): void;

  protected override compileUnwrappedIdentifier(node: IdentifierNode): void {
    this.append(this.sanitizeIdentifier(columnName(node.name)));
  }

  protected override appendValue(value: unknown): void {
    if (value instanceof EngineChoice) this.visitNode(value.spellings[this.engine].toOperationNode());
    else if (value instanceof RowField) this.appendRowField(value);
    else if (this.inlinesConstants) this.appendImmediateValue(value);
    else super.appendValue(toStored(value));
  }

  protected override appendImmediateValue(value: unknown): void {
    super.appendImmediateValue(toStored(value));
  }

  protected override visitBinaryOperation(node: BinaryOperationNode): void {
    const { leftOperand, operator, rightOperand } = node;
    const name = OperatorNode.is(operator) ? operator.operator : '';
    if ((name === 'in' || name === 'not in') && PrimitiveValueListNode.is(rightOperand) && !this.inlinesConstants) {
      this.visitNode(leftOperand);
      this.appendAmong(rightOperand.values.map(toStored), name === 'not in');
    } else super.visitBinaryOperation(node);
  }
}

class PostgresCompiler extends Compiler {
  protected readonly engine = 'postgres';

  protected appendRowField({ position }: RowField): void {
    this.append(`input.c${position}`);
  }

  protected appendAmong(values: unknown[], negated: boolean): void {
    this.append(negated ? ' <> all(' : ' = any(');
    this.appendValue(values);
    this.append(')');
  }
}

class SqliteCompiler extends Compiler {
  protected readonly engine = 'sqlite';

  /** SQLite plans a statement again at each run if a bare parameter could match the condition of a partial index. */
  protected appendRowField(field: RowField): void {
    this.addParameter(field);
    this.append('+?');
  }

  protected appendAmong(values: unknown[], negated: boolean): void {
    this.append(` ${negated ? 'not in' : 'in'} (select value from json_each(`);
    this.appendValue(JSON.stringify(values));
    this.append('))');
  }

  protected override getCurrentParameterPlaceholder(): string {
    return '?';
  }

  /** SQLite has one writer at a time, so it needs no row locks and has no words for them. */
  protected override visitSelectModifier(node: SelectModifierNode): void {
    if (node.modifier !== 'ForUpdate' && node.modifier !== 'SkipLocked') super.visitSelectModifier(node);
  }

  /** SQLite plans a statement again whenever a bare LIMIT parameter is bound. */
  protected override visitLimit({ limit }: LimitNode): void {
    this.append('limit 0 + ');
    this.visitNode(limit);
  }
}

const COMPILERS = { postgres: new PostgresCompiler(), sqlite: new SqliteCompiler() };
const QUERY_ID = createQueryId();

export function compile(engine: Engine, node: RootOperationNode, { inlinesConstants = false } = {}): Compiled {
  const compiler = COMPILERS[engine];
  compiler.inlinesConstants = inlinesConstants;
  const { sql, parameters } = compiler.compileQuery(node, QUERY_ID);
  return { text: sql, values: [...parameters] };
}
