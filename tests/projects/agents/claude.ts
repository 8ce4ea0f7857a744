import { createSdkMcpServer, tool } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';

const count = tool(
  'count_trees',
  'Counts the trees of one row.',
  { row: z.string().describe('The row.'), dead: z.boolean().default(false) },
  async (input) => ({ content: [{ type: 'text', text: JSON.stringify(input) }] }),
  { annotations: { readOnlyHint: true } },
);

export const server = createSdkMcpServer({ name: 'orchard', tools: [count] });
