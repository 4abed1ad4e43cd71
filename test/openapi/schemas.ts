import { Ajv2020 } from 'ajv/dist/2020.js';

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/**
 * Compiles the document's schemas as JSON Schema 2020-12, refusing unknown keywords and loose references. A check gives
 * its faults. An object with listed fields may have no others, so that an answer cannot outgrow its description.
 */
export function schemaCompiler(document) {
  const ajv = new Ajv2020({
    allErrors: true,
    allowUnionTypes: true,
    inlineRefs: false,
    formats: { 'date-time': RFC_3339 },
  });
  const closed = (schema) =>
    JSON.parse(JSON.stringify(schema), (name, value) => {
      if (name === '$ref') return value.replace('#/components/schemas/', '');
      return value?.properties ? { additionalProperties: false, ...value } : value;
    });
  for (const [name, schema] of Object.entries(document.components.schemas)) ajv.addSchema(closed(schema), name);
  const compiled = new Map();
  return (schema) => {
    const text = JSON.stringify(schema);
    const check = compiled.get(text) ?? ajv.compile(closed(schema));
    compiled.set(text, check);
    return (value) => (check(value) ? [] : check.errors);
  };
}

export const jsonSchemaOf = ({ content }) => content['application/json'].schema;
