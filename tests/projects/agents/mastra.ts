import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
import { z } from 'zod';

const prune = createTool({
  id: 'prune',
  description: 'Books the pruning of one tree.',
  inputSchema: z.object({ tree: z.string().describe("The tree's tag."), workers: z.number().default(2) }),
  execute: async (input) => input,
});

export const makeAgent = (model) =>
  new Agent({ id: 'keeper', name: 'Keeper', instructions: 'Keep the orchard.', model, tools: { pruneTree: prune } });
