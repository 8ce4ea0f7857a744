// Turns tools in memory into the JSON that the program reads.
import { ToolvetError } from './program.js';

type Fields = Record<string, unknown>;

interface StandardSchema {
  '~standard': {
    vendor: string;
    validate(value: unknown): { issues?: unknown };
    jsonSchema?: { input(options: { target: string }): Fields };
  };
}

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isStandard = (value: unknown): value is StandardSchema => isObject(value) && '~standard' in value;
const SCHEMA_KEYS = ['inputSchema', 'parameters', 'schema'];

function converted({ '~standard': { vendor, jsonSchema } }: StandardSchema): Fields {
  if (!jsonSchema)
    throw new ToolvetError(`a ${vendor} schema cannot give its JSON Schema; pass the path of the source`);
  try {
    return jsonSchema.input({ target: 'draft-2020-12' });
  } catch (cause) {
    throw new ToolvetError(`a ${vendor} schema has no JSON Schema: ${(cause as Error).message}`, { cause });
  }
}

/** The MCP SDK takes an object's fields with no object around them. */
function ofShape(fields: [string, StandardSchema][]): Fields {
  const properties = fields.map(([name, field]) => [name, { ...converted(field), $schema: undefined }]);
  const required = fields.filter(([, field]) => field['~standard'].validate(undefined).issues).map(([name]) => name);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

/** A schema of zod 4 or another Standard Schema library, the AI SDK's wrapper, or plain JSON Schema. */
function jsonSchema(schema: unknown): unknown {
  if (isStandard(schema)) return converted(schema);
  if (!isObject(schema)) return schema;
  const fields = Object.entries(schema).filter((field): field is [string, StandardSchema] => isStandard(field[1]));
  if (fields.length > 0) return ofShape(fields);
  return 'validate' in schema && 'jsonSchema' in schema ? schema.jsonSchema : schema;
}

/** A framework's tool is told by code: a handler, or a schema that is not plain JSON. */
function isOfAFramework(tool: unknown): tool is Fields {
  const hasCode = (tool: Fields) => typeof (tool.execute ?? tool.invoke) === 'function';
  return isObject(tool) && (hasCode(tool) || SCHEMA_KEYS.some((key) => jsonSchema(tool[key]) !== tool[key]));
}

function definition(tool: Fields, name: unknown): Fields {
  const parameters = jsonSchema(SCHEMA_KEYS.map((key) => tool[key]).find(Boolean));
  const { description, annotations } = tool;
  return annotations || (tool.name && tool.inputSchema)
    ? { name, description, inputSchema: parameters, annotations }
    : { type: 'function', name, description, parameters };
}

function plain(tools: unknown): unknown {
  if (typeof tools === 'function' || tools instanceof Promise) {
    throw new ToolvetError(`a ${tools instanceof Promise ? 'promise' : 'function'} is no tool definition`);
  }
  if (Array.isArray(tools)) return tools.map(plain);
  if (isOfAFramework(tools)) return definition(tools, tools.name);
  // The AI SDK keeps its tools in an object, under their names.
  const entries = isObject(tools) ? Object.entries(tools) : [];
  if (entries.length > 0 && entries.every(([, tool]) => isOfAFramework(tool))) {
    return entries.map(([name, tool]) => definition(tool as Fields, name));
  }
  return isObject(tools) && tools.tools ? { ...tools, tools: plain(tools.tools) } : tools;
}

export const asJson = (tools: unknown): { text: string } => ({ text: JSON.stringify(plain(tools) ?? null) });
