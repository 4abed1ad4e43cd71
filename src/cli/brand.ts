import { type Config, configureBrand, findDialect } from '../config/config.js';
import { messageOf, SetupError } from '../core/errors.js';
import type { CataloguedBrand } from '../dialects/catalog.js';

/**
 * The brand of a dialect that is named on the command line: the config's, if one of those has that file, and else one
 * with default settings. It is tried on every sample, as at a server's start.
 */
export async function brandOfDialect(typed: string, { brands, customTypes }: Config): Promise<CataloguedBrand> {
  const dialect = await findDialect(typed.trim());
  const configured = dialect.path && [...brands.values()].find((brand) => brand.dialect.path === dialect.path);
  if (configured) return configured;
  try {
    return configureBrand(dialect.name, { dialect }, customTypes);
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}
