import { type Config, type ConfiguredBrand, configureBrand, findDialect } from '../config/config.js';
import { messageOf, SetupError } from '../core/errors.js';

/** The brand of a dialect that is named on the command line. It is tried on every sample, as at a server's start. */
export async function brandOfDialect(
  typed: string,
  { customTypes }: Pick<Config, 'customTypes'>,
): Promise<ConfiguredBrand> {
  const dialect = await findDialect(typed.trim());
  try {
    return configureBrand(dialect.name, { dialect }, customTypes);
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}
