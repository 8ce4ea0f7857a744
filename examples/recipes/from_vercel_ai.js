// node from_vercel_ai.js | toolvet check -
import { asSchema, tool } from 'ai';
import { z } from 'zod';

const tools = {
  get_weather: tool({
    description: "Looks up today's forecast for one city.",
    inputSchema: z.object({ city: z.string().describe("The city's name in English.") }),
  }),
};

const entries = Object.entries(tools).map(async ([name, { description, inputSchema }]) => ({
  name,
  description,
  parameters: await asSchema(inputSchema).jsonSchema,
}));
console.log(JSON.stringify(await Promise.all(entries)));
