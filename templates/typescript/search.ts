// The tools behind the search. The build puts both files beside the bundle.

import tools from "./catalog.jsonl";
import index from "./index.tsv";
import { Search } from "./runtime/search/index.js";

export const catalog: Search = new Search(
  new URL(index, import.meta.url),
  new URL(tools, import.meta.url),
);
